import { outputOf, resultsOf, trialOf, writeHiddenLog } from '../../checker/checker.js';
import type { Copy } from '../../copies/copy.js';
import { takeBack } from '../../copies/overlay.js';
import { switchTree } from '../../copies/trial.js';
import type { CopyTrialKind, Trees, Trial, Work } from '../../core/trials.js';
import { listWritten } from '../../verify/written.js';
import { checkerOf } from '../live/checker.js';
import type { RunContext } from '../live/context.js';
import { attemptTrial } from './attempt.js';

type Source = Pick<Work, 'trees' | 'ignoredFiles'>;

const TREES: Record<CopyTrialKind, keyof Trees> = {
  old_tests: 'oldTests',
  old_code: 'oldCode',
  before_again: 'baseline',
  after_again: 'snapshot',
  patch_alone: 'snapshot',
  hidden: 'snapshot',
};

/** Makes a new copy of the project, and runs the checks in it. */
export function tryInCopy(context: RunContext, kind: CopyTrialKind, work: Source, limitMs: number): Promise<Trial> {
  const { folder, log } = context;
  const name = `the trial "${kind.replace('_', ' ')}"`;
  const words = { stopped: `${name} was stopped`, failed: `${name} could not be made` };
  return attemptTrial(context, { kind, limitMs, words }, async (signal) => {
    const copy = await makeCopy({ ...context, signal }, kind, work);
    const checker = checkerOf(context, signal);
    const runs = await (kind === 'hidden' ? checker.checkWithHiddenTests(copy) : checker.check(copy));
    signal.throwIfAborted();
    if (kind === 'hidden') writeHiddenLog(folder.hiddenLog, runs);
    else if (runs.some(({ outcome }) => !outcome.passed)) log.write(outputOf(resultsOf(runs)));
    return trialOf(kind, runs);
  });
}

async function makeCopy(context: RunContext, kind: CopyTrialKind, { trees, ignoredFiles }: Source): Promise<Copy> {
  const { folder, store, signal } = context;
  if (!store) throw new Error('the project could not be read at the start');
  const copy = await checkerOf(context).makeCopy(folder.trials, store.prefix);
  await switchTree({ ...store, signal }, copy, trees.snapshot, trees[TREES[kind]]);
  if (kind === 'patch_alone' || kind === 'hidden') {
    const originals = new Map(listWritten(store.folder).map(({ path, original }) => [path, original]));
    takeBack(
      copy.workspace,
      ignoredFiles.map((path) => ({ path, original: originals.get(path) ?? null })),
    );
  }
  return copy;
}
