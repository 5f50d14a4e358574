import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import stripAnsi from 'strip-ansi';
import type { TestOutcome } from '../../core/tests.js';
import { clip, oneLine, printable } from '../../core/text.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import type { NotedTest } from './findings.js';
import { joinName, MAX_MESSAGE } from './notes.js';

function spellingsOf(root: string): string[] {
  // A folder that is gone was still printed under the name that it was given.
  const paths = [resolve(root), tolerate(OUT_OF_REACH, () => realpathSync(root)) ?? []].flat();
  return paths.filter((path) => path !== '/').flatMap((path) => [pathToFileURL(path).href, path]);
}

function relativeTo(roots: string[]): (text: string) => string {
  const spellings = roots.flatMap(spellingsOf).sort((a, b) => b.length - a.length);
  if (spellings.length === 0) return (text) => text;
  const escaped = spellings.map((path) => path.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(`(?<![\\w.-])(?:${escaped.join('|')})(/|(?![\\w.-]))`, 'g');
  return (text) => text.replace(pattern, (_, slash) => (slash ? '' : '.'));
}

/** Gives each test a name that is unique, and the same in whichever of the roots it ran. */
export function nameTests(tests: NotedTest[], roots: string[]): TestOutcome[] {
  const relative = relativeTo(roots);
  const tidy = (text: string): string => oneLine(relative(text), 1000);
  const taken = new Set<string>();
  const lastNumbers = new Map<string, number>();
  return tests.map(({ name, title, file, status, message, isFile, scope }) => {
    const plain = tidy(joinName(scope, name)) || '(no name)';
    let unique = plain;
    while (taken.has(unique)) {
      const number = (lastNumbers.get(plain) ?? 1) + 1;
      lastNumbers.set(plain, number);
      unique = `${plain} (${number})`;
    }
    taken.add(unique);
    const test: TestOutcome = { name: unique, title: tidy(title), status };
    if (file) test.file = tidy(file);
    if (message && status === 'failed') test.message = clip(relative(printable(stripAnsi(message))), MAX_MESSAGE);
    if (isFile) test.isFile = true;
    return test;
  });
}
