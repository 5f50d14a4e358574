import picocolors from 'picocolors';
import type { Changes } from '../core/result.js';
import { printable } from '../core/text.js';
import { inertLine } from './inert.js';
import { alignColumns } from './list.js';
import { labelMark, type Mark, type MarkKind } from './marks.js';
import { type PatchPart, splitPatch, withoutBinaries } from './patch-lines.js';
import { describeChanges } from './phrases.js';
import { placeMarks } from './place-marks.js';

const SIGNS: Record<MarkKind, string> = { untested: '!', hint: '?', unexamined: '~' };
const MARK_COLORS = { untested: 'yellow', hint: 'magenta', unexamined: 'dim' } as const satisfies Record<
  MarkKind,
  string
>;

/**
 * A patch for a terminal, which must obey nothing in it. It is for reading, and may no longer apply. The marks name
 * their files from the repository's root.
 */
export function renderPatch(patch: string, color: boolean, marks: Mark[] = []): string {
  const paint = picocolors.createColors(color);
  const margin = marks.length > 0 ? '  ' : '';
  const explain = (mark: Mark): string => paint[MARK_COLORS[mark.kind]](`└ ${inertLine(labelMark(mark), 600)}`);

  function renderPart({ path, lines }: PatchPart): string[] {
    const { kinds, notes } = placeMarks(
      lines,
      marks.filter(({ file }) => file === path),
    );
    let isInHeader = true;
    return lines.flatMap((line, row) => {
      isInHeader &&= !line.startsWith('@@ ');
      const style = isInHeader ? paint.bold : { '@': paint.cyan, '+': paint.green, '-': paint.red }[line.charAt(0)];
      const kind = kinds.get(row);
      const sign = kind ? `${paint.bold(paint[MARK_COLORS[kind]](SIGNS[kind]))} ` : margin;
      // A carriage return starts a line of its own, which gets the margin too, and so cannot pass for a mark.
      const shown = printable(line.replace(/\r$/, '')).split('\n');
      return [...shown.map((text) => sign + (text && (style ?? String)(text))), ...(notes.get(row) ?? []).map(explain)];
    });
  }

  const parts = splitPatch(withoutBinaries(patch));
  // A name with a secret in it may be masked in the evidence and not in the patch.
  const strays = marks.filter(({ file }) => !parts.some(({ path }) => path === file));
  return [...parts.flatMap(renderPart), ...strays.map(explain)].map((line) => `${line}\n`).join('');
}

export function renderStat(changes: Changes, color: boolean): string {
  const paint = picocolors.createColors(color);
  const rows = changes.files.map(({ status, path, insertions, deletions }) => [
    status,
    inertLine(path, 4096),
    `${paint.green(`+${insertions}`)} ${paint.red(`-${deletions}`)}`,
  ]);
  return `${alignColumns(rows)}\nFiles changed: ${describeChanges(changes)}`.trimStart();
}
