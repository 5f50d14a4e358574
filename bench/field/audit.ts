// Says where a trial fell short of the promise: the checks work in every copy, and they test that copy.
import type { BacklogResult, BacklogTask } from '../../src/core/backlog.js';
import type { Result } from '../../src/core/result.js';
import { lastLines, oneLine } from '../../src/core/text.js';
import { listSome } from '../../src/report/phrases.js';
import type { Diagnosis } from '../../src/setup/doctor/diagnose.js';
import type { Setup } from '../../src/setup/init.js';
import { BROKEN, type Story } from './story.js';

export interface Observed extends Pick<Story, 'testRuns'> {
  setup: Setup | undefined;
  diagnosis?: Diagnosis;
  backlog: BacklogResult | undefined;
  /** The last run of each task. */
  runs: Map<string, Result>;
  /** The run in the user's own folder, and whether `undo` then took it back. */
  single: { result: Result; isUndone: boolean } | undefined;
  /** Of the commands that printed no result. */
  errors: string[];
  mergedTree: string | undefined;
  /** The paths in the user's folder that changed, besides those of `init`. */
  changed: string[];
  durationMs: number;
  diskBytes: number;
}

/** `tree` is the one that the good tasks lead to. */
export function auditTrial(observed: Observed, wanted: { sandbox: boolean; tree: string }): string[] {
  const { setup, backlog, runs, errors, changed, mergedTree } = observed;
  const tasks = backlog?.tasks ?? [];
  const isAsPlanned = tasks.every(({ id, state }) => (state === 'merged') !== (id === BROKEN));
  return [
    ...errors,
    setup?.fault && `init found a fault: ${setup.fault.cause} ${setup.fault.output ?? ''}`,
    setup &&
      !setup.passed.includes(setup.checks[0] ?? '') &&
      `The tests did not pass for init: ${setup.warnings.join(' ')}`,
    ...(observed.diagnosis?.findings ?? []).map(({ status, message }) => status === 'problem' && `doctor: ${message}`),
    backlog && backlog.state !== 'finished' && `The backlog is ${backlog.state}: ${backlog.holdUp}`,
    [...runs.values()].some(({ sandbox }) => Boolean(sandbox) !== wanted.sandbox) &&
      `A task ran ${wanted.sandbox ? 'without' : 'in'} the sandbox.`,
    ...tasks.flatMap((task) => auditTask(task, observed)),
    ...auditSingle(observed.single, wanted.sandbox),
    backlog && isAsPlanned && mergedTree !== wanted.tree && "The branch's files are not those of the replayed commits.",
    changed.length > 0 && `The user's folder changed: ${listSome(changed, 5, String).join(', ')}`,
  ].flatMap((shortfall) => (shortfall ? [oneLine(shortfall, 800)] : []));
}

function auditSingle(single: Observed['single'], wantsSandbox: boolean): (string | false)[] {
  if (!single) return [];
  const { verdict, summary, trigger, sandbox, warnings } = single.result;
  const saysUnconfined = warnings.some((warning) => warning.includes('not confined'));
  return [
    verdict !== 'PASS' && `The single run ended with ${verdict}: ${summary} ${trigger}`,
    Boolean(sandbox) !== wantsSandbox && `The single run was ${wantsSandbox ? 'without' : 'in'} the sandbox.`,
    saysUnconfined === Boolean(sandbox) && "The single run's warnings are wrong about the sandbox.",
    !single.isUndone && '`undo` did not take the single run back.',
  ];
}

function auditTask({ id, state, summary, detail }: BacklogTask, { runs, testRuns }: Observed): (string | false)[] {
  const run = runs.get(id);
  const own = testRuns.get(id);
  const ofAnyTask = [
    ...(run?.evidence.doubts ?? []).map((doubt) => `Task ${id} raised a doubt: ${doubt.detail}`),
    ...(run?.denials ?? []).map((denial) => `Task ${id} had a call refused: ${JSON.stringify(denial)}`),
  ];
  if (id !== BROKEN) {
    return [
      state !== 'merged' && state !== 'waiting' && `Task ${id} is ${state}: ${summary} ${lastLines(detail, 8)}`,
      own?.passed === false && `The tests failed for the agent of task ${id}: ${lastLines(own.output, 12)}`,
      ...ofAnyTask,
    ];
  }
  // A linter that stops it would hide tests that look at another checkout.
  const wasCaught = run?.reason === 'checks_failed' && run.checks[0]?.status === 'failed';
  return [
    state !== 'waiting' && !wasCaught && `The tests did not stop the broken task, which is ${state}: ${summary}`,
    own?.passed === true && "The tests passed for the broken task's agent.",
    ...ofAnyTask,
  ];
}
