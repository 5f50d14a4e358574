import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { outputOf, resultsOf, trialOf } from '../checker/checker.js';
import type { Supervisor } from '../core/agent.js';
import type { Checked } from '../core/events.js';
import type { Changes } from '../core/result.js';
import { plural } from '../core/text.js';
import { listSome } from '../report/phrases.js';
import { endLeftovers } from '../runs/processes.js';
import { findTampered } from '../runs/tampering.js';
import { inspectWork } from '../runs/work.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import type { CheckRun } from '../verify/checks.js';
import { describeWork } from '../verify/work.js';
import { findConflictMarkers } from '../workspace/merge-trees.js';
import { NO_CHANGES } from '../workspace/store/changes.js';
import { takeSnapshot } from '../workspace/store/snapshot.js';
import type { Store } from '../workspace/store/store.js';
import type { RunContext } from './live/context.js';
import { checkInPlace } from './trials/in-place.js';

/** A server writes these itself, so they do not make it out of date. */
const SERVER_OUTPUT = /\.(?:log|out|pid|sock)$/;
/** The system gives the start of a process only roughly. */
const CLOCK_SLACK_MS = 30;

type Observe = Supervisor['observe'];
type Findings = Pick<Checked, 'work' | 'flaws' | 'unchanged' | 'weakenedTests' | 'unknownBecause'> & {
  changes: Changes;
};

/**
 * Takes the snapshot that the verdict will be about, and runs the checks on it. Protected files are compared before the
 * checks, which must not run a rewritten script, and after them, since tests are the agent's code too.
 */
export async function verify(context: RunContext, observe: Observe): Promise<Checked> {
  const { signal, log, recorder } = context;
  const tampered = await findTampered(recorder.view(), signal);
  if (tampered.length > 0) return { type: 'checked', checks: [], tampered, unchanged: false, weakenedTests: [] };

  await context.authors.catchUp();
  const { work, changes, ...findings } = await lookAtWork(context, observe);
  await endStaleProcesses(context, [...changes.files.map(({ path }) => path), ...(work?.ignoredFiles ?? [])], observe);

  signal.throwIfAborted();
  const { runs, changed } = await checkInPlace(context, work?.trees.snapshot);
  log.write(outputOf(resultsOf(runs)));
  if (signal.aborted) recordCutShort(context, runs);
  if (context.worktree) await lookAtWorktree(context, runs, observe);
  if (changed.length > 0) {
    const text = `Files changed while the checks ran, and the patch has them as they were before: ${listSome(changed, 10, String).join(', ')}.`;
    observe({ type: 'warning', text });
  }
  return {
    type: 'checked',
    checks: resultsOf(runs),
    after: trialOf('after', runs),
    work,
    ...(context.worktree?.uncommitted.length && { sawUncommitted: true }),
    tampered: await findTampered(recorder.view(), signal),
    ...findings,
  };
}

async function lookAtWorktree(context: RunContext, runs: CheckRun[], observe: Observe): Promise<void> {
  const { findBlindness, keepChangedLoans } = await import('./live/worktree.js');
  for (const text of keepChangedLoans(context)) observe({ type: 'warning', text });
  const mayPass =
    runs.every(({ outcome }) => outcome.passed) || (context.inputs.settings.allowFailing ?? []).length > 0;
  const blindness = mayPass && (await findBlindness(context));
  if (blindness) observe({ type: 'fault', ...blindness });
}

/** Rejects if git fails, so that a run whose changes are not known cannot pass. */
async function lookAtWork(context: RunContext, observe: Observe): Promise<Findings> {
  const { store, inputs, recorder, folder } = context;
  if (!store) {
    const unknownBecause = 'the changes are not known without git';
    return { changes: NO_CHANGES, unchanged: false, weakenedTests: [], unknownBecause };
  }
  const { outwardLinks, ...snapshot } = await takeSnapshot(store);
  observe({ type: 'snapshot', ...snapshot });
  if (outwardLinks.length > 0) {
    const text = `Links that lead out of the worktree are no part of the work: ${listSome(outwardLinks, 10, String).join(', ')}.`;
    observe({ type: 'warning', text });
  }
  const [work, { changes, unchanged, weakenedTests, leaks }, conflicts] = await Promise.all([
    describeWork(store, {
      snapshot: snapshot.tree,
      outwardLinks,
      checks: inputs.checks,
      mayChange: inputs.settings.mayChange ?? [],
      mask: context.secrets.mask,
    }),
    inspectWork(store, recorder.view(), folder.patch, context.secrets),
    findUnresolved(store, snapshot.tree),
  ]);
  const isFlawed = leaks.length > 0 || conflicts.length > 0;
  return { work, changes, unchanged, weakenedTests, ...(isFlawed && { flaws: { secrets: leaks, conflicts } }) };
}

/** Anywhere but in a file that conflicted, such a line is content, as in a fixture. */
async function findUnresolved(store: Store, tree: string): Promise<string[]> {
  const { conflicts = [] } = store.record;
  if (conflicts.length === 0) return [];
  return (await findConflictMarkers(store, store.baseline.tree, tree)).filter((path) => conflicts.includes(path));
}

/** A server that the agent started before its last change may still be serving the old code to the checks. */
async function endStaleProcesses(context: RunContext, changed: string[], observe: Observe): Promise<void> {
  const { workspace, folder, recorder, inputs } = context;
  const paths = changed.filter((path) => !SERVER_OUTPUT.test(path));
  if (paths.length === 0 || inputs.checks.length === 0) return;
  const lastChange = paths.reduce((latest, path) => Math.max(latest, changeTimeOf(join(workspace, path))), 0);
  const ended = await endLeftovers(folder, recorder.view().agent, lastChange - CLOCK_SLACK_MS);
  if (ended === 0) return;
  const text = `Before the checks, Chaperone ended ${plural(ended, 'process', 'processes')} that the agent had started before its last change.`;
  observe({ type: 'warning', text });
}

/** The removal of a file shows in its folder's time. */
function changeTimeOf(path: string): number {
  return (
    tolerate(OUT_OF_REACH, () => lstatSync(path).ctimeMs) ?? (path === dirname(path) ? 0 : changeTimeOf(dirname(path)))
  );
}

/** The state machine has given its verdict and takes nothing more, but the result is to name the check that hung. */
function recordCutShort({ recorder }: RunContext, runs: CheckRun[]): void {
  const last = runs.findIndex(({ result }) => result.exitCode === null);
  const checks = runs
    .slice(0, last + 1)
    .map(({ result }, index) => (index === last ? { ...result, cutShort: true } : result));
  if (checks.length > 0) recorder.recordAnyway([{ type: 'checks_cut_short', checks, at: Date.now() }]);
}
