// Tests that fail before any task has begun. Left alone, they would fail every task, at the price of all its fix rounds.

import type { Settings } from '../core/settings.js';
import { oneLine } from '../core/text.js';
import type { Trial } from '../core/trials.js';
import { listSome } from '../report/phrases.js';
import type { CheckRun } from '../verify/checks.js';
import { gistOf } from '../verify/could-not-start.js';
import type { FailingTest, RehearsalDigest } from './schedule/events.js';
import type { BacklogState } from './schedule/state.js';
import { hasOwnChecks, type Task } from './task.js';

const MOST_EXCUSED = 100;
const NAMES_SHOWN = 8;
/** A shorter title, such as `works`, stands in a task's text by chance. */
const TELLING_TITLE = /\w[\s_]\w|\w{12}/;

/** Names what fails in a rehearsal, and says which of those tests the tasks may leave failing. */
export function judgeFailing(runs: CheckRun[], state: BacklogState, settings: Settings): RehearsalDigest {
  const failed = runs.filter(({ result }) => result.status !== 'passed');
  const excusable = failed.filter((run) => mayExcuse(state, settings) && isExcusable(run, state));
  return {
    excused: excusable.flatMap(failingIn),
    warnings: failed.map((run) => `${describeFailing(run)} ${adviceOn(run, excusable.includes(run), settings)}`),
  };
}

/** Each is excused only where it also fails at the task's own start, and never for a task that names it. */
export function excusedFor({ rehearsal, fixed }: BacklogState, task: Task): string[] {
  if (rehearsal.phase !== 'passed' || hasOwnChecks(task)) return [];
  if (task.settings?.allowFailing !== undefined || task.settings?.trials === false) return [];
  const isNamed = ({ title }: FailingTest): boolean => TELLING_TITLE.test(title) && task.text.includes(title);
  return rehearsal.excused.filter((test) => !isNamed(test) && !fixed.includes(test.name)).map(({ name }) => name);
}

/** A run's before trial, as the branch has it now. A task that began before a test was fixed may not break it again. */
export function withFixed(before: Trial, fixed: readonly string[]): Trial {
  const names = new Set(fixed);
  const checks = before.checks.map((check) => ({
    ...check,
    tests: check.tests.filter(({ name }) => !names.has(name)),
  }));
  return { ...before, checks };
}

/** The user's own `--allow-failing` is the whole list. A worker takes no such setting from its coordinator. */
function mayExcuse({ started }: BacklogState, { allowFailing, trials }: Settings): boolean {
  return allowFailing === undefined && trials !== false && started.fleet === undefined;
}

/**
 * A file that does not load, or as many failures as passes, point to a broken copy or to tests that the tasks are to
 * satisfy. Once a task is merged, it may be the cause of any failure that the first rehearsal did not have.
 */
function isExcusable(run: CheckRun, { tasks, rehearsal }: BacklogState): boolean {
  const { namesAllFailures, counts, tests } = run.outcome;
  const failing = failingIn(run);
  const isFew = failing.length > 0 && failing.length <= MOST_EXCUSED && failing.length < (counts?.passed ?? 0);
  if (!namesAllFailures || !isFew || tests.some(({ status, isFile }) => isFile && status === 'failed')) return false;
  const isKnown = ({ name }: FailingTest): boolean => rehearsal.excused.some((test) => test.name === name);
  return !tasks.flat().some(({ phase }) => phase === 'merged') || failing.every(isKnown);
}

function failingIn({ outcome }: CheckRun): FailingTest[] {
  return outcome.tests.filter(({ status }) => status === 'failed').map(({ name, title }) => ({ name, title }));
}

function describeFailing(run: CheckRun): string {
  const { command, outputTail } = run.result;
  const names = listSome(failingIn(run), NAMES_SHOWN, ({ name }) => oneLine(name, 80));
  return `\`${oneLine(command, 100)}\` fails before the tasks begin: ${names.join('; ') || gistOf(outputTail)}.`;
}

function adviceOn(run: CheckRun, isExcused: boolean, { allowFailing }: Settings): string {
  if (isExcused) {
    return 'A task that does not name these tests may leave them failing. To choose for yourself, give --allow-failing.';
  }
  if (!run.outcome.namesAllFailures || failingIn(run).length === 0) {
    return 'A task passes only if it mends this too. Not every failure has a name, so --allow-failing cannot excuse them.';
  }
  return allowFailing === undefined
    ? "A task passes only if it mends these too. Unless that is meant, give --allow-failing '*'."
    : 'A task must mend those that --allow-failing does not name.';
}
