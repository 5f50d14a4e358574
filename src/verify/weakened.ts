import { oneLine, plural } from '../core/text.js';
import type { Versions } from '../workspace/store/diff.js';
import { findTestCases, isFocused, isNamedAsTest, mayHoldTests, titleOf } from './test-cases.js';
import { findChangedTasks, holdsTasks } from './test-scripts.js';
import { type Located, type Trace, traceTests } from './trace-tests.js';

const NAMED_AT_MOST = 5;

/** Whether `--may-change` names the file. */
export type IsFree = (path: string) => boolean;

export function bearsOnTests(path: string): boolean {
  return mayHoldTests(path) || holdsTasks(path);
}

/** One sentence for each way in which the changed files ask less of the code than they did. */
export function findWeakenedTests(files: Versions[], checks: string[], isFree: IsFree = () => false): string[] {
  const bound = files.filter(({ path }) => !isFree(path));
  const tasks = bound.flatMap((file) => findChangedTasks(file, checks).map((name) => `"${name}" in ${file.path}`));
  return [...findLostTests(files, traceTests(files), isFree), ...sentence('test script', 'changed', tasks)];
}

/** One sentence for each way in which tests were removed, skipped or left out. */
export function findLostTests(files: Versions[], traced: Pick<Trace, 'removed' | 'skipped'>, isFree: IsFree): string[] {
  const allTestFiles = files.filter(({ path }) => mayHoldTests(path));
  const isBound = ({ path }: { path: string }): boolean => !isFree(path);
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
  const describe = ({ name, path }: Located): string => `"${oneLine(titleOf(name), 80)}" in ${path}`;
  return [
    ...sentence('test file', 'deleted', deleted),
    ...sentence('test', 'removed', removed.filter(({ path }) => !deleted.includes(path)).map(describe)),
    ...sentence('test', 'newly skipped', skipped.map(describe)),
    ...sentence('test file', 'narrowed to its focused tests', focused),
  ];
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

function stemOf(path: string): string {
  return path.replace(/^.*\/|\.\w+$/g, '');
}

function sentence(noun: string, verb: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const named = items.slice(0, NAMED_AT_MOST).map((item) => oneLine(item, 300));
  const rest = items.length > NAMED_AT_MOST ? ` and ${items.length - NAMED_AT_MOST} more` : '';
  return [`${plural(items.length, noun)} ${items.length === 1 ? 'was' : 'were'} ${verb}: ${named.join(', ')}${rest}.`];
}
