import type { CheckRun } from '../../verify/checks.js';
import { noteInstalls } from '../../verify/ignored-work.js';
import { noteChecksStarted } from '../../workspace/store/byproducts.js';
import { settleChecks } from '../../workspace/store/snapshot.js';
import { checkerOf } from '../live/checker.js';
import type { RunContext } from '../live/context.js';

/**
 * Runs the checks in the workspace itself, which holds the snapshot `tree`, and notes what they write there. Gives the
 * snapshot's files that they changed.
 */
export async function checkInPlace(
  context: RunContext,
  tree: string | undefined,
  signal = context.signal,
): Promise<{ runs: CheckRun[]; changed: string[] }> {
  const { store, inputs } = context;
  const checker = checkerOf(context, signal);
  if (!store || tree === undefined || inputs.checks.length === 0) return { runs: await checker.check(), changed: [] };
  noteChecksStarted(store, tree);
  const runs = await context.authors.during('checks', () => checker.check());
  // If the run has ended, its closing settles them.
  if (context.signal.aborted) return { runs, changed: [] };
  noteInstalls(store);
  return { runs, changed: await settleChecks(store) };
}
