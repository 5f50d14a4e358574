// The two trials that experiment on the patch itself: on its hunks, and on its new lines.
import { failedTrial } from '../../checker/checker.js';
import { formatDuration } from '../../core/duration.js';
import { messageOf } from '../../core/errors.js';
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
import { bestEffortAsync } from '../../system/best-effort.js';
import { removeFolder } from '../../system/remove.js';
import { withTimeLimit } from '../../system/time-limit.js';
import type { Store } from '../../workspace/store/store.js';
import { checkerOf } from '../live/checker.js';
import type { RunContext } from '../live/context.js';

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

/** A mutant lives only in a copy, which is removed afterwards, and by the run's closing if this process is killed. */
export function probe(context: RunContext, work: Work, request: ProbeRequest): Promise<Trial> {
  const { kind, limitMs } = request;
  const { store, folder } = context;
  const start = awakeNow();
  return withTimeLimit({ limitMs, signal: context.signal }, async (signal) => {
    try {
      if (!store) throw new Error('the project could not be read at the start');
      const lab = openLab(checkerOf(context, signal), store, folder.trials, work.trees.snapshot);
      const asked = { ...request, context, store, work, lab, signal };
      const found = await (kind === 'lines' ? probeLines(asked, start + limitMs) : probeHunks(asked));
      return { kind, checks: [], durationMs: Math.round(awakeNow() - start), ...found };
    } catch (error) {
      const cause = signal.aborted ? `were stopped after ${formatDuration(limitMs)}` : `failed: ${messageOf(error)}`;
      return failedTrial(kind, `the experiments ${cause}`);
    } finally {
      await bestEffortAsync(removeFolder(folder.trials));
    }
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
