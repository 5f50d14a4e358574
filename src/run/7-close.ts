import { deadlineOf } from '../core/fold.js';
import { buildResult } from '../core/fold-result.js';
import type { Result } from '../core/result.js';
import { cacheOverview } from '../journal/overview.js';
import { closeRun } from '../runs/close.js';
import { withClosingLimit } from '../runs/closing-limit.js';
import { type Audience, announceVerdict } from '../runs/notices.js';
import type { RunContext } from './live/context.js';
import type { Remains } from './live/loop.js';

interface Closing {
  remains: Remains;
  audience: Audience;
  interrupt: AbortSignal | undefined;
  /** Lets another run into the workspace. */
  release(): void;
}

/** Writes the reports, closes the journal and sends the notice, once the run's processes are gone. */
export async function close(
  { folder, recorder, secrets, log }: Omit<RunContext, 'signal' | 'authors'>,
  { remains, audience, interrupt, release }: Closing,
): Promise<Result> {
  log.close();
  const view = recorder.view();
  const { ending } = view;
  if (!ending) throw new Error('the run ended without a verdict');
  const closed = await withClosingLimit({ deadline: deadlineOf(view), interrupt }, (signal) =>
    closeRun({ folder, view: recorder.view(), ending, secrets, signal, ...remains }),
  );
  recorder.recordAnyway([closed]);
  release();
  cacheOverview(folder);
  const result = buildResult(recorder.view(), ending, closed);
  await announceVerdict(audience, result);
  return result;
}
