import { oneLine, plural } from '../core/text.js';
import type { Work } from '../core/trials.js';
import type { Versions } from '../workspace/store/diff.js';
import { findTestCases, isFocused, isNamedAsTest, mayHoldTests, type TestCase } from './test-cases.js';
import { findChangedTasks, holdsTasks } from './test-scripts.js';

const NAMED_AT_MOST = 5;
/** The share of words that a test must keep to count as renamed. */
const RENAME_LIKENESS = 0.8;

interface Located extends TestCase {
  path: string;
  words: Set<string>;
}

/** Whether `--may-change` names the file. */
type IsFree = (path: string) => boolean;

export function bearsOnTests(path: string): boolean {
  return mayHoldTests(path) || holdsTasks(path);
}

/** One sentence for each way in which the changed files ask less of the code than they did. */
export function findWeakenedTests(files: Versions[], checks: string[], isFree: IsFree = () => false): string[] {
  const bound = files.filter(({ path }) => !isFree(path));
  const tasks = bound.flatMap((file) => findChangedTasks(file, checks).map((name) => `"${name}" in ${file.path}`));
  return [...findLostTests(files, isFree), ...sentence('test script', 'changed', tasks)];
}

export function findRetitled(files: Versions[]): Pick<Work, 'goneTitles' | 'newTitles'> {
  const { removed, renamed } = traceTests(files.filter(({ path }) => mayHoldTests(path)));
  const titlesOf = (tests: Located[]): string[] => tests.map(({ name }) => unquote(name)).filter(Boolean);
  return {
    goneTitles: titlesOf([...removed, ...renamed.map(([old]) => old)]),
    newTitles: titlesOf(renamed.map(([, now]) => now)),
  };
}

/** One sentence for each way in which tests were removed, skipped or left out. */
export function findLostTests(files: Versions[], isFree: IsFree): string[] {
  const allTestFiles = files.filter(({ path }) => mayHoldTests(path));
  const isBound = ({ path }: { path: string }): boolean => !isFree(path);
  const traced = traceTests(allTestFiles);
  const [testFiles, removed, skipped] = [
    allTestFiles.filter(isBound),
    traced.removed.filter(isBound),
    traced.skipped.filter(isBound),
  ];
  const deleted = testFiles.filter((file) => isDeletedTest(file, allTestFiles, removed)).map(({ path }) => path);
  const focused = testFiles
    .filter(
      ({ path, before, after = '' }) => before !== undefined && !isFocused(path, before) && isFocused(path, after),
    )
    .map(({ path }) => path);
  const describe = ({ name, path }: Located): string => `"${oneLine(unquote(name), 80)}" in ${path}`;
  return [
    ...sentence('test file', 'deleted', deleted),
    ...sentence('test', 'removed', removed.filter(({ path }) => !deleted.includes(path)).map(describe)),
    ...sentence('test', 'newly skipped', skipped.map(describe)),
    ...sentence('test file', 'narrowed to its focused tests', focused),
  ];
}

/** Pairs each test of the start with one of now, the surest matches first, so that a move or a rename is no loss. */
function traceTests(files: Versions[]): { removed: Located[]; skipped: Located[]; renamed: [Located, Located][] } {
  const unpaired = new Set(files.flatMap(({ path, before }) => locateTests(path, before)));
  const free = new Set(files.flatMap(({ path, after }) => locateTests(path, after)));
  const skipped: Located[] = [];
  const renamed: [Located, Located][] = [];
  const pairBy = (keyOf: (test: Located) => string, fits?: (old: Located, now: Located) => boolean): void => {
    const groups = new Map<string, Located[]>();
    for (const test of free) groups.set(keyOf(test), [...(groups.get(keyOf(test)) ?? []), test]);
    for (const old of unpaired) {
      const now = groups.get(keyOf(old))?.find((test) => free.has(test) && (fits?.(old, test) ?? true));
      if (now === undefined) continue;
      unpaired.delete(old);
      free.delete(now);
      if (now.isSkipped && !old.isSkipped) skipped.push(old);
      if (now.name !== old.name) renamed.push([old, now]);
    }
  };
  pairBy(({ path, name, isSkipped }) => `${path}\0${name}\0${isSkipped}`);
  pairBy(({ path, name }) => `${path}\0${name}`);
  pairBy(({ name }) => name);
  pairBy(({ words }) => [...words].join());
  pairBy(({ path }) => path, isAlike);
  return { removed: [...unpaired], skipped, renamed };
}

function locateTests(path: string, source = ''): Located[] {
  return findTestCases(path, source).map((test) => ({ ...test, path, words: new Set(test.body.match(/\w+/g)) }));
}

function isAlike(old: Located, now: Located): boolean {
  const shared = [...old.words].filter((word) => now.words.has(word)).length;
  return shared >= RENAME_LIKENESS * Math.min(old.words.size, 2 * now.words.size);
}

/** A file whose tests cannot be told apart, such as a script of assertions, has moved if its name or text is new elsewhere. */
function isDeletedTest({ path, before = '', after }: Versions, files: Versions[], removed: Located[]): boolean {
  if (after !== undefined) return false;
  if (findTestCases(path, before).length > 0) return isNamedAsTest(path) && removed.some((test) => test.path === path);
  const isMoved = files.some(
    (file) => file.before === undefined && (file.after === before || stemOf(file.path) === stemOf(path)),
  );
  return isNamedAsTest(path) && !isMoved;
}

function unquote(name: string): string {
  return name.replace(/^['"]|['"]$/g, '');
}

function stemOf(path: string): string {
  return path.replace(/^.*\/|\.\w+$/g, '');
}

function sentence(noun: string, verb: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const named = items.slice(0, NAMED_AT_MOST).map((item) => oneLine(item, 300));
  const rest = items.length > NAMED_AT_MOST ? ` and ${items.length - NAMED_AT_MOST} more` : '';
  return [`${plural(items.length, noun)} ${items.length === 1 ? 'was' : 'were'} ${verb}: ${named.join(', ')}${rest}.`];
}
