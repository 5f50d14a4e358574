// Sorts the changed files into the tests, the code that can be examined, and the code that cannot.
import { setImmediate } from 'node:timers/promises';
import { isSource } from '../copies/break-sources.js';
import type { Unexamined } from '../core/evidence.js';
import type { Mask } from '../core/mask.js';
import { isHarness } from '../verify/harness/files.js';
import { type ChangedFile, findNewLines, isOutsideProject } from './changes.js';
import { languageOf } from './languages.js';
import { parseSource, type Source } from './syntax.js';

export interface Sorted {
  sources: Source[];
  tests: ChangedFile[];
  /** The lines that the work has added to tests, also to those within a source file. */
  newTests: string;
  unexamined: Unexamined[];
}

const NOT_FOR_TESTS = /(?:^|\/)(?:ci|docs?|examples?|samples?|bench\w*|vendor|third_party)\/|\.min\.js$/;
const GENERATED = /^.{0,300}(?:@generated|generated.*do not edit)/is;
const UNKNOWN_LANGUAGE = 'Chaperone does not know their language';

export async function sortFiles(
  files: ChangedFile[],
  mask: Mask = (text) => text,
  signal?: AbortSignal,
): Promise<Sorted> {
  const sorted: Sorted = { sources: [], tests: [], newTests: '', unexamined: [] };
  for (const [file, added] of findNewLines(files.filter(({ path }) => isHarness(path)))) {
    if (!isOutsideProject(file)) sorted.tests.push(file);
    sorted.newTests += linesOf(file, added);
  }
  for (const [file, added] of findNewLines(files.filter(({ path }) => !isHarness(path)))) {
    if (!file.change.after || file.path.endsWith('.d.ts') || (file.hunks && added.size === 0)) continue;
    const language = languageOf(file.path);
    const why = language && whyNotExamined(file);
    if (!language || why !== undefined) {
      sorted.unexamined.push(unexaminedIn(file, added, why ?? UNKNOWN_LANGUAGE));
      continue;
    }
    // Parsing many files takes seconds, and this loop also keeps the run's deadline.
    await setImmediate(undefined, { signal });
    const source = await parseSource(file, language, added, mask);
    if (source.newLines.size > 0) sorted.sources.push(source);
    if (language.name === 'Rust') sorted.newTests += inlineTestsOf(source, added);
  }
  return sorted;
}

/** Rust's tests are the added lines that hold neither the file's own code nor a comment. */
function inlineTestsOf({ file, newLines }: Source, added: Set<number>): string {
  const others = new Set([...added].filter((line) => !newLines.has(line)));
  return linesOf(file, others).replace(/^[ \t]*\/\/.*/gm, '');
}

function whyNotExamined(file: ChangedFile): string | undefined {
  const { path, hunks, after } = file;
  if (isOutsideProject(file)) return "they are outside the project's folder";
  if (!hunks) return 'the file is too large, or is not UTF-8';
  if (!isSource(path) || NOT_FOR_TESTS.test(path)) return 'they are in a script, a setting or an example';
  return GENERATED.test(after) ? 'they are generated' : undefined;
}

/** From the first of these lines to the last, or else the whole file. */
export function unexaminedIn({ path, after }: ChangedFile, lines: Iterable<number>, why: string): Unexamined {
  const sorted = [...lines].sort((a, b) => a - b);
  return { file: path, from: sorted[0] ?? 1, to: sorted.at(-1) ?? after.trimEnd().split('\n').length, why };
}

function linesOf({ after }: ChangedFile, numbers: Set<number>): string {
  return after
    .split('\n')
    .flatMap((line, index) => (numbers.has(index + 1) ? `${line}\n` : []))
    .join('');
}
