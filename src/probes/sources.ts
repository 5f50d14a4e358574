// Sorts the changed files into the tests, the code that can be examined, and the code that cannot.

import { isSource } from '../copies/break-sources.js';
import type { Unexamined } from '../core/evidence.js';
import { isHarness } from '../verify/harness/files.js';
import { type ChangedFile, findNewLines } from './changes.js';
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

export async function sortFiles(files: ChangedFile[]): Promise<Sorted> {
  const sorted: Sorted = { sources: [], tests: [], newTests: '', unexamined: [] };
  for (const [file, added] of findNewLines(files.filter(({ path }) => isHarness(path)))) {
    sorted.tests.push(file);
    sorted.newTests += linesOf(file, added);
  }
  for (const [file, added] of findNewLines(files.filter(({ path }) => !isHarness(path)))) {
    if (!file.change.after || file.path.endsWith('.d.ts') || (file.hunks && added.size === 0)) continue;
    const language = languageOf(file.path);
    const why = whyNotExamined(file) ?? (language ? undefined : 'Chaperone does not know their language');
    if (why !== undefined || !language) {
      sorted.unexamined.push(unexaminedIn(file, added, why ?? ''));
      continue;
    }
    const source = await parseSource(file, language, added);
    if (source.newLines.size > 0) sorted.sources.push(source);
    if (language.name === 'Rust')
      sorted.newTests += linesOf(file, new Set([...added].filter((line) => !source.newLines.has(line))));
  }
  return sorted;
}

function whyNotExamined({ path, hunks, after }: ChangedFile): string | undefined {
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
