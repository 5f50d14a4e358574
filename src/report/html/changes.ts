import { MASKED, type Mask } from '../../core/mask.js';
import type { FileChange, Result } from '../../core/result.js';
import { plural } from '../../core/text.js';
import { listMarks, type Mark } from '../marks.js';
import { type Markup, markup } from '../markup.js';
import { describeChanges } from '../phrases.js';
import { sizeOf } from './excerpt.js';
import { renderHunks } from './hunks.js';
import { renderKinds, renderNote } from './marks.js';
import { maskPatch } from './mask-patch.js';
import { renderLineCounts, renderTag } from './parts.js';
import { type FilePatch, isGenerated, PATCH_BYTES, readFilePatches } from './patch-files.js';

/** Whether a file is part of the tests or their settings: as a whole, possibly in part, or not at all. */
export type HarnessOf = (path: string) => 'whole' | 'part' | undefined;

/** What the page must know of the project to show its patch. */
export interface PatchTerms {
  /** The patch is the one file that is stored unmasked. */
  mask: Mask;
  harnessOf: HarnessOf;
  /** The project's folder from the repository's root, where the patch's names start: empty, or ending in a slash. */
  prefix: string;
}

const FILE_LIMIT = 300;
const OPEN_ROWS = 8;
/** A file with more lines starts folded. */
const OPEN_LINES = 300;

/** The list on the first screen. Each name leads to its diff. */
export function renderFiles({ changes, evidence }: Result, { mask, harnessOf }: PatchTerms): Markup {
  const { files, commits } = changes;
  if (files.length === 0 && commits.length === 0) return markup``;
  const marks = listMarks(evidence);
  const rows = [
    ...listShown(files).map(
      (file, index) => markup`<li><b class="tag plain status">${file.status}</b>
<span><a href="#file-${index}"><code>${file.path}</code></a> ${renderRole(file.path, harnessOf)}${renderKinds(marksIn(file, marks, mask))}</span>
<span class="aside">${renderLineCounts(file)}</span></li>`,
    ),
    ...commits
      .slice(0, FILE_LIMIT)
      .map(
        ({ id, subject }) =>
          markup`<li><b class="tag info status">commit</b><span><code>${id.slice(0, 12)}</code> ${subject}</span></li>`,
      ),
  ];
  const rest = rows.slice(OPEN_ROWS);
  const hidden = files.length - FILE_LIMIT;
  return markup`<section id="files" class="card"><h2>Changed files <small>${describeChanges(changes)}</small></h2>
<ul class="rows">${rows.slice(0, OPEN_ROWS)}</ul>
${rest.length > 0 && markup`<details><summary>${rest.length} more</summary><ul class="rows">${rest}</ul></details>`}
${hidden > 0 && markup`<p class="note">Left out: ${plural(hidden, 'more file')}, listed in result.json.</p>`}
</section>`;
}

export function renderDiff(
  { changes: { files }, evidence }: Result,
  patch: string,
  { mask, harnessOf, prefix }: PatchTerms,
): Markup {
  if (files.length === 0) return markup``;
  const size = sizeOf(patch);
  const shown = listShown(files);
  const paths = shown.map(({ path }) => path);
  const patches = size === 0 ? undefined : readFilePatches(patch, paths, prefix);
  const marks = listMarks(evidence);
  const hint = paths.some(harnessOf) && markup` <small>the harness is the tests and their settings</small>`;
  return markup`<section id="changes" class="card"><h2>Diff${hint}</h2>
${size === 0 && markup`<p class="note">The patch is missing.</p>`}
${size > PATCH_BYTES && markup`<p class="note">Only the start of the patch was read. changes.patch has all of it.</p>`}
${shown.map((file, index) => {
  const part = patches?.get(file.path) ?? { lines: [], leftOut: 0 };
  const own = marksIn(file, marks, mask);
  const isWorthOpening = !isGenerated(file.path) && file.status !== 'deleted' && part.lines.length <= OPEN_LINES;
  const isOpen = isWorthOpening || own.some(({ kind }) => kind !== 'unexamined');
  return markup`<details id="file-${index}" class="file"${isOpen && markup` open`}>
<summary><code>${file.path}</code> ${file.status !== 'modified' && renderTag('plain', file.status)} ${renderRole(file.path, harnessOf)}${renderKinds(own)}
<span class="aside">${renderLineCounts(file)}</span></summary>${renderPart(part, mask, own)}</details>`;
})}
</section>`;
}

/** Generated files come last, since nobody reads them. */
function listShown(files: FileChange[]): FileChange[] {
  return files.toSorted((a, b) => Number(isGenerated(a.path)) - Number(isGenerated(b.path))).slice(0, FILE_LIMIT);
}

/** The evidence has a secret in a file's name masked, and the list of changes does not. */
function marksIn({ path }: FileChange, marks: Mark[], mask: Mask): Mark[] {
  return marks.filter(({ file }) => file === path || (file.includes(MASKED) && file === mask(path)));
}

function renderRole(path: string, harnessOf: HarnessOf): Markup | false {
  const harness = harnessOf(path);
  if (harness) return harness === 'whole' ? renderTag('warn', 'harness') : renderTag('plain', 'may hold harness');
  return isGenerated(path) && renderTag('plain', 'generated');
}

function renderPart({ lines, leftOut }: FilePatch, mask: Mask, marks: Mark[]): Markup {
  return markup`${lines.length > 0 ? renderHunks(maskPatch(lines, mask), marks) : markup`<div class="patch">${marks.map(renderNote)}</div>`}
${leftOut > 0 && markup`<p class="note">Left out: ${plural(leftOut, 'more line')}. changes.patch has all of it.</p>`}`;
}
