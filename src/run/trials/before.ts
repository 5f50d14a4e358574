import { isDeepStrictEqual } from 'node:util';
import { failedTrial, trialOf } from '../../checker/checker.js';
import { DEFAULT_TIMEOUT } from '../../config/defaults.js';
import { formatDuration } from '../../core/duration.js';
import type { Observation } from '../../core/events.js';
import { withTimeLimit } from '../../system/time-limit.js';
import { conditionsOf } from '../../verify/work.js';
import { takeSnapshot } from '../../workspace/store/snapshot.js';
import type { RunContext } from '../live/context.js';
import { checkInPlace } from './in-place.js';

/** Of the run's timeout. */
export const BEFORE_TRIAL_SHARE = 0.1;

type Tried = Extract<Observation, { type: 'tried' }>;

/** The checks on the project as it was. A resumed run takes them over if it can, and else needs a copy of the old project. */
export async function tryBefore(context: RunContext): Promise<Tried> {
  const { continuation, checks } = context.inputs;
  const { store } = context;
  if (!store) return untried('the project cannot be read without git');
  const { baseline } = store;
  if (continuation?.start?.baseline === undefined) return runBefore(context, baseline.tree);

  const inherited = continuation.start.before;
  const commands = inherited?.checks.map(({ command }) => command);
  if (inherited && isDeepStrictEqual(commands, checks.map(context.secrets.mask)))
    return { type: 'tried', trial: inherited };
  const { tree } = await takeSnapshot(store);
  if (tree === baseline.tree) return runBefore(context, tree);
  const { tryInCopy } = await import('./in-copy.js');
  const trees = { baseline: baseline.tree, snapshot: tree, oldTests: tree, oldCode: tree };
  const trial = await context.authors.during('unknown', () =>
    tryInCopy(context, 'before_again', { trees, ignoredFiles: [] }, limitOf(context)),
  );
  return { type: 'tried', trial: { ...trial, kind: 'before', inCopy: true } };
}

function limitOf({ constants }: RunContext): number {
  return (constants.timeout || DEFAULT_TIMEOUT) * BEFORE_TRIAL_SHARE;
}

function runBefore(context: RunContext, tree: string): Promise<Tried> {
  const limitMs = limitOf(context);
  return withTimeLimit({ limitMs, signal: context.signal }, async (signal) => {
    const { runs } = await checkInPlace(context, tree, signal);
    if (signal.aborted && runs.some(({ result }) => result.exitCode === null)) {
      return untried(`before the work, the checks took over ${formatDuration(limitMs)}, a tenth of --timeout`);
    }
    return { type: 'tried', trial: trialOf('before', runs), conditions: conditionsOf(tree) };
  });
}

function untried(problem: string): Tried {
  return { type: 'tried', trial: failedTrial('before', problem) };
}
