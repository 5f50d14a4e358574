import { existsSync } from 'node:fs';
import { UsageError } from '../core/errors.js';
import type { CheckResult } from '../core/result.js';
import { plural } from '../core/text.js';
import { findExcused } from '../supervisor/evidence/excuses.js';
import { failuresBeyond } from '../supervisor/evidence/failures.js';
import { resultsOf, trialOf, writeHiddenLog } from './checker.js';
import type { CheckedCommit } from './in-worktree.js';
import { withCheckerAt } from './in-worktree.js';
import { type CheckHost, type CheckTerms, keyOfTerms } from './terms.js';

/**
 * Asks of a commit what a verdict asks of a run's snapshot: the setup, the checks, and then the hidden tests. Gives what
 * failed. An agent may be shown that, so the hidden tests' own output goes only into `hiddenLog`.
 */
export async function checkCommit(checked: CheckedCommit, host: CheckHost, hiddenLog?: string): Promise<CheckResult[]> {
  const { checks, settings, before } = checked.terms;
  if (checks.length === 0) return [];
  if (settings.hidden !== undefined && !existsSync(settings.hidden)) {
    throw new UsageError(
      `--hidden: no such folder: ${settings.hidden}. The merged tree needs those tests, so put them back.`,
    );
  }
  return withCheckerAt(checked, host, async (checker, { warnings }) => {
    for (const warning of warnings) host.onProgress?.(warning);
    host.onProgress?.(`Checking the merged tree: ${[settings.setup ?? [], checks].flat().join(', ')}`);
    const setup = await checker.setUp();
    if (setup && setup.status !== 'passed') return [setup];

    const runs = await checker.check();
    const after = trialOf('after', runs);
    const excused = findExcused(after, before, settings.allowFailing ?? []);
    const failures = resultsOf(runs).filter(({ status }, at) => status !== 'passed' && !excused.includes(at));
    if (failures.length > 0 || settings.hidden === undefined) return failures;

    const hiddenRuns = await checker.checkWithHiddenTests();
    const hidden = trialOf('hidden', hiddenRuns);
    const count = failuresBeyond(hidden, after).length;
    if (count === 0) return [];
    if (hiddenLog) {
      writeHiddenLog(hiddenLog, hiddenRuns);
      host.onProgress?.(`The output of the hidden tests is in ${hiddenLog}`);
    }
    return [hiddenFailure(count, hidden.durationMs)];
  });
}

/** For a commit that holds several tasks, which may have checks of their own. Each different set runs once. */
export async function checkOnEach(
  place: Omit<CheckedCommit, 'terms'>,
  all: CheckTerms[],
  host: CheckHost,
): Promise<CheckResult[]> {
  for (const terms of new Map(all.map((terms) => [keyOfTerms(terms), terms])).values()) {
    const failures = await checkCommit({ ...place, terms }, host);
    if (failures.length > 0) return failures;
  }
  return [];
}

function hiddenFailure(count: number, durationMs: number): CheckResult {
  const outputTail = `The checks passed, but ${plural(count, 'hidden test')} failed.`;
  return {
    command: '--hidden',
    status: 'failed',
    exitCode: 1,
    durationMs,
    tests: null,
    outputTail,
    suggestedFix: null,
  };
}
