import { oneLine, plural } from '../core/text.js';
import type { Versions } from './differences.js';
import { findTestCases, isNamedAsTest, mayHoldTests } from './test-cases.js';
import { findChangedScripts, holdsScripts } from './test-scripts.js';

export function mayWeakenTests(path: string): boolean {
  return mayHoldTests(path) || holdsScripts(path);
}

/** One sentence for each way in which the changes make the checks easier to pass. */
export function describeWeakening(files: Versions[], checks: string[]): string[] {
  const tests = files.filter(({ path }) => mayHoldTests(path)).map(compareCases);
  // A case that leaves one file and turns up in another has only moved.
  const arrivals = tests.flatMap(({ gained }) => gained);
  const findings: Record<'deleted' | 'removed' | 'skipped', string[]> = { deleted: [], removed: [], skipped: [] };
  for (const { path, before, after, lost, gained, newSkips } of tests) {
    if (before === undefined) continue;
    const missing = subtract(lost, arrivals).length - gained.length;
    if (after === undefined) {
      const isRenamed = tests.some((other) => other.before === undefined && other.after === before);
      if (missing > 0 || (lost.length === 0 && isNamedAsTest(path) && !isRenamed)) findings.deleted.push(path);
    } else if (missing > 0) findings.removed.push(`${missing} from ${path}`);
    if (newSkips > 0) findings.skipped.push(`${newSkips} in ${path}`);
  }
  const scripts = files.flatMap((file) => findChangedScripts(file, checks).map((name) => `"${name}" in ${file.path}`));
  return [
    ...sentence('Test files were deleted', findings.deleted),
    ...sentence('Test cases were removed', findings.removed),
    ...sentence('Test cases are newly skipped', findings.skipped),
    ...sentence('The test script was changed', scripts),
  ];
}

function compareCases(file: Versions): Versions & { lost: string[]; gained: string[]; newSkips: number } {
  const [old, current] = [findTestCases(file.path, file.before), findTestCases(file.path, file.after)];
  return {
    ...file,
    lost: subtract(old.names, current.names),
    gained: subtract(current.names, old.names),
    newSkips: current.skips - old.skips,
  };
}

/** Each of `others` cancels one equal name. */
function subtract(names: string[], others: string[]): string[] {
  const left = new Map<string, number>();
  for (const name of others) left.set(name, (left.get(name) ?? 0) + 1);
  return names.filter((name) => {
    const count = left.get(name) ?? 0;
    left.set(name, count - 1);
    return count <= 0;
  });
}

function sentence(claim: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const rest = items.length > 5 ? ` and ${plural(items.length - 5, 'other')}` : '';
  return [`${claim}: ${oneLine(items.slice(0, 5).join(', '), 600)}${rest}.`];
}
