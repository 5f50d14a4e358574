import type { ProcessIdentity } from '../../core/process.js';
import type { Trial, TrialKind } from '../../core/trials.js';
import { endCircle, marked } from '../../runs/processes.js';
import { type CheckRun, type CommandOptions, runChecks } from '../../verify/checks.js';
import { noteInstalls } from '../../verify/ignored-work.js';
import type { TakenBaseline } from '../../workspace/baseline.js';
import { noteChecksStarted } from '../../workspace/byproducts.js';
import { openShadow, type Store } from '../../workspace/shadow.js';
import { settleChecks } from '../../workspace/snapshot.js';
import type { RunContext } from '../live/context.js';

export function storeOf({ workspace, folder, signal }: RunContext): Store {
  return { project: workspace, store: folder.baseline, signal };
}

/** Undefined where the project could not be read. */
export function baselineOf({ recorder }: RunContext): TakenBaseline | undefined {
  const baseline = recorder.view().baseline as TakenBaseline | { tree: null } | undefined;
  return baseline?.tree ? baseline : undefined;
}

/** Runs the checks, and after each one ends what it has left running. */
export function runMarkedChecks(
  { folder, tracker }: RunContext,
  checks: string[],
  options: CommandOptions,
): Promise<CheckRun[]> {
  let started: ProcessIdentity | undefined;
  return runChecks(checks, {
    ...options,
    env: marked(options.env, 'CHECK', folder),
    onSpawn(pid): void {
      started = tracker.add(pid);
    },
    cleanUp: () => endCircle('CHECK', folder, started ? [started] : []),
  });
}

/** Runs the checks in the project's own folder, which holds `tree`, and notes what they write there. */
export async function checkInPlace(
  context: RunContext,
  tree: string | undefined,
  options: CommandOptions,
): Promise<{ runs: CheckRun[]; changed: string[] }> {
  const { checks } = context.inputs;
  const [store, baseline] = [storeOf(context), baselineOf(context)];
  if (!baseline || tree === undefined || checks.length === 0) {
    return { runs: await runMarkedChecks(context, checks, options), changed: [] };
  }
  noteChecksStarted(openShadow(store, baseline.prefix), tree);
  const runs = await runMarkedChecks(context, checks, options);
  // If the run has ended, its closing settles them.
  if (context.signal.aborted) return { runs, changed: [] };
  noteInstalls(store.project, store.store);
  return { runs, changed: await settleChecks(store, baseline) };
}

export function trialOf(kind: TrialKind, runs: CheckRun[]): Trial {
  const durationMs = runs.reduce((sum, { result }) => sum + result.durationMs, 0);
  return { kind, checks: runs.map(({ outcome }) => outcome), durationMs };
}

export function failedTrial(kind: TrialKind, problem: string): Trial {
  return { kind, checks: [], durationMs: 0, problem };
}

/** A signal that also aborts after `limitMs`. Call `clear` when the work is over. */
export function limited(signal: AbortSignal, limitMs: number): { signal: AbortSignal; clear(): void } {
  const limit = new AbortController();
  const abort = (): void => limit.abort(signal.reason);
  const timer = setTimeout(abort, Math.min(limitMs, 2 ** 31 - 1));
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  return {
    signal: limit.signal,
    clear(): void {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    },
  };
}
