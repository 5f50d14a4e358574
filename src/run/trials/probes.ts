// The two trials that experiment on the patch itself: on its hunks, and on its new lines.
import type { ProbeKind, Trial, Work } from '../../core/trials.js';
import { readChangedFiles } from '../../probes/changes.js';
import { examineLines } from '../../probes/examine-lines.js';
import { findHints } from '../../probes/hints.js';
import { findBlindHunk } from '../../probes/hunks.js';
import { isKnownText } from '../../probes/known-text.js';
import { hangLimitOf, type Lab, openLab } from '../../probes/lab.js';
import { chooseMarks } from '../../probes/marks.js';
import { sortFiles } from '../../probes/sources.js';
import { proposeSuites } from '../../probes/suites.js';
import { awakeNow } from '../../system/awake-time.js';
import type { Store } from '../../workspace/store/store.js';
import { checkerOf } from '../live/checker.js';
import type { RunContext } from '../live/context.js';
import { attemptTrial } from './attempt.js';

export interface ProbeRequest {
  kind: ProbeKind;
  limitMs: number;
  /** The checks on the work, and the trials of this round so far. */
  after: Trial;
  made: Trial[];
}

interface Probe extends ProbeRequest {
  context: RunContext;
  store: Store;
  work: Work;
  lab: Lab;
  signal: AbortSignal;
}

type Found = Pick<Trial, 'lines' | 'blindHunk'>;

/** A mutant lives only in the trial's copy. */
export function probe(context: RunContext, work: Work, request: ProbeRequest): Promise<Trial> {
  const { kind, limitMs } = request;
  const { store, folder } = context;
  const start = awakeNow();
  const words = { stopped: 'the experiments were stopped', failed: 'the experiments failed' };
  return attemptTrial(context, { kind, limitMs, words }, async (signal) => {
    if (!store) throw new Error('the project could not be read at the start');
    const lab = openLab(checkerOf(context, signal), store, folder.trials, work.trees.snapshot);
    const asked = { ...request, context, store, work, lab, signal };
    const found = await (kind === 'lines' ? probeLines(asked, start + limitMs) : probeHunks(asked));
    return { kind, checks: [], durationMs: Math.round(awakeNow() - start), ...found };
  });
}

async function probeLines({ context, store, work, lab, after, signal }: Probe, deadline: number): Promise<Found> {
  const files = await readChangedFiles(store, work.trees, signal);
  const { sources, tests, newTests, unexamined } = await sortFiles(files, context.secrets.mask, signal);
  const task = context.recorder.view().started.task ?? '';
  const hints = await findHints(sources, { newTests, task, isKnown: (words) => isKnownText(store, work.trees, words) });
  const suites = proposeSuites(context.inputs.checks, context.workspace, tests);
  const found = await examineLines(
    { lab, tree: work.trees.snapshot, after, marked: chooseMarks(sources), suites, deadline },
    signal,
  );
  return { lines: { ...found, hints, unexamined: [...unexamined, ...found.unexamined] } };
}

async function probeHunks({ context, store, work, lab, after, made, signal }: Probe): Promise<Found> {
  const { trees } = work;
  const oldTests = made.find(({ kind }) => kind === 'old_tests');
  if (!oldTests) throw new Error('the old tests have not been tried');
  const files = await readChangedFiles(store, trees, signal);
  const limitMs = hangLimitOf(Math.max(after.durationMs, oldTests.durationMs));
  return {
    blindHunk: await findBlindHunk({ lab, files, trees, checks: context.inputs.checks, after, oldTests, limitMs }),
  };
}
