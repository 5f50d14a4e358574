// The files that a run's work has changed, line by line.
import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { diffArrays } from 'diff';
import { isCode } from '../copies/break-sources.js';
import type { Trees } from '../core/trials.js';
import { readablePath } from '../workspace/paths.js';
import { readBlobs } from '../workspace/store/diff.js';
import type { Shadow } from '../workspace/store/shadow.js';
import { type Entry, listTreeChanges, objectOf, type TreeChange } from '../workspace/trees.js';

/** The lines from `from` up to `to`, counted from 0, stand where `removed` stood. */
export interface Hunk {
  from: number;
  to: number;
  removed: string[];
}

export interface ChangedFile {
  /** From the project's folder. It starts with `../` elsewhere in the repository. */
  path: string;
  change: TreeChange;
  before: string;
  after: string;
  /** Undefined for a file that is too large, no UTF-8, or changed too much to compare quickly. */
  hunks: Hunk[] | undefined;
}

const LARGEST_FILE = 512 * 1024;
const MOST_EDITS = 5000;
const OTHER_CODE = /\.(?:vue|svelte|astro|sh|bash|ps1|sql|h|hpp|pyx|kts|groovy|clj|ml|pl|r|jl|sol)$/i;

/** The files of code, in any language, that the work has changed. */
export async function readChangedFiles(
  shadow: Shadow,
  { baseline, snapshot }: Trees,
  signal: AbortSignal,
): Promise<ChangedFile[]> {
  const isFile = (entry: Entry): boolean => entry === undefined || entry.startsWith('100');
  const changes = (await listTreeChanges(shadow, baseline, snapshot)).filter(
    ({ path, before, after }) => (isCode(path) || OTHER_CODE.test(path)) && isFile(before) && isFile(after),
  );
  const entries = changes.flatMap(({ before, after }) => [before, after]);
  const blobs = await readBlobs(
    shadow,
    entries.flatMap((entry) => (entry ? objectOf(entry) : [])),
  );
  const texts = entries.map((entry) => (entry ? (blobs.shift()?.toString() ?? '') : ''));
  const files: ChangedFile[] = [];
  for (const [at, change] of changes.entries()) {
    // Comparing many files takes seconds, and this loop also keeps the run's deadline.
    await setImmediate(undefined, { signal });
    const [before = '', after = ''] = texts.slice(2 * at, 2 * at + 2);
    const path = posix.relative(`/${shadow.prefix}`, `/${readablePath(change.path)}`);
    files.push({ path, change, before, after, hunks: findHunks(before, after) });
  }
  return files;
}

export function isOutsideProject({ path }: ChangedFile): boolean {
  return path.startsWith('../');
}

export function findHunks(before: string, after: string): Hunk[] | undefined {
  if ([before, after].some((text) => text.length > LARGEST_FILE || text.includes('\ufffd'))) return undefined;
  const parts = diffArrays(before === '' ? [] : before.split('\n'), after.split('\n'), { maxEditLength: MOST_EDITS });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  let line = 0;
  for (const { added, removed, value } of parts) {
    const [from, last] = [line, hunks.at(-1)];
    if (!removed) line += value.length;
    if (added && last?.to === from) last.to = line;
    else if (added || removed) hunks.push({ from, to: line, removed: removed ? value : [] });
  }
  return hunks;
}

/** By file, the numbers of its new lines, from 1. A line that was only moved or formatted anew is none of them. */
export function findNewLines(files: ChangedFile[]): Map<ChangedFile, Set<number>> {
  const removed = new Set(
    files.flatMap(({ hunks = [] }) => hunks.flatMap((hunk) => hunk.removed.map((line) => line.trim()))),
  );
  return new Map(
    files.map((file) => {
      const lines = file.after.split('\n');
      const hunks = (file.hunks ?? []).filter(
        ({ from, to, removed }) => unformat(lines.slice(from, to)) !== unformat(removed),
      );
      const added = hunks.flatMap(({ from, to }) => Array.from({ length: to - from }, (_, step) => from + step));
      const isNew = (text = ''): boolean => text !== '' && !removed.has(text);
      return [file, new Set(added.filter((index) => isNew(lines[index]?.trim())).map((index) => index + 1))];
    }),
  );
}

/** Without what a formatter changes. */
function unformat(lines: string[]): string {
  return lines
    .join('')
    .replace(/[\s,;{}]/g, '')
    .replaceAll("'", '"');
}

export function withoutHunk({ after }: ChangedFile, { from, to, removed }: Hunk): string {
  const lines = after.split('\n');
  return [...lines.slice(0, from), ...removed, ...lines.slice(to)].join('\n');
}
