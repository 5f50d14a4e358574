// A model of all that surrounds the scheduler: an executor, a git branch, a clock and a disk. Chance drives it.
import { expect } from 'vitest';
import type { BacklogStarted, JobEnding, Limits, Stamped } from '../../src/backlog/schedule/events.js';
import { foldEvent, startState } from '../../src/backlog/schedule/fold.js';
import { inFlight, taskOf } from '../../src/backlog/schedule/state.js';
import { type Effect, type Observation, step } from '../../src/backlog/schedule/step.js';
import type { Task } from '../../src/backlog/task.js';
import { NO_USAGE } from '../../src/core/fold.js';
import type { Reason } from '../../src/core/verdict.js';

export const COORDINATOR = { pid: 1, startTime: 'never' };

export const task = (id: string, needs: string[] = [], more: Partial<Task> = {}): Task => ({
  ...{ id, needs, title: `Title of ${id}`, text: `Text of ${id}`, done: false },
  ...more,
});

export function startedWith(tasks: Task[], limits: Partial<Limits> = {}): Stamped<BacklogStarted> {
  return {
    ...{ type: 'started', at: 0, format: 1, version: '0', backlogId: 'b1', project: '/project', list: 'TODO.md' },
    ...{ introduction: '', tasks, branch: 'night', baseCommit: 'a'.repeat(40), coordinator: COORDINATOR },
    ...{ flags: {}, settingsFiles: [], pinned: {}, warnings: [] },
    limits: { jobs: 2, attempts: 1, mergeBatch: 1, maxTotalCost: null, ...limits },
  };
}

export const costing = (costUsd: number) => ({ ...NO_USAGE, costUsd });

export function ended(reason: Reason, resetAt: number | null = null, detail = ''): JobEnding {
  const digest = {
    reason,
    summary: `It was ${reason}.`,
    evidence: 'Proven',
    detail,
    agentReport: 'I did it.',
    deferred: [],
    nextStep: null,
  };
  return { kind: 'ended', digest, work: reason === 'verified' ? 'work' : null, resetAt };
}

export const LOST: JobEnding = { kind: 'lost', why: 'Its machine died.', began: true };

export const FAULT = { cause: '`npm ci` failed.', cure: 'Mend it.', output: 'npm error 404' };

const ENDINGS = [
  ...Array(8).fill(ended('verified')),
  ...(['checks_failed', 'deadline', 'policy', 'billing', 'budget', 'checks_unavailable'] as const).map((reason) =>
    ended(reason),
  ),
  ended('provider_unavailable', 50_000),
  LOST,
  { ...LOST, began: false },
];

interface Job {
  task: string;
  cost: number;
  ending?: JobEnding;
}

/** Plays a backlog to its end, and throws at the first broken promise. Once `dice` run out, all goes well. */
export function play(started: Stamped<BacklogStarted>, dice: number[]) {
  const rolls = [...dice];
  const roll = (sides: number) => (rolls.pop() ?? 0) % sides;
  const journal: Stamped[] = [];
  const jobs = new Map<string, Job>();
  /** What git knows. */
  const branch: { task: string; runId: string; commit: string }[] = [];
  const released = new Set<string>();
  let state = startState(started);
  let pending: Effect[] = [];
  let now = 0;
  let isRehearsed = false;

  const isOnBranch = (id: string) => taskOf(state, id).task.done || branch.some((work) => work.task === id);
  const runIdOf = (id: string) => taskOf(state, id).runs.at(-1).runId;
  const stored = () => JSON.parse(JSON.stringify(journal)).reduce(foldEvent, startState(started));

  function observe(observation: Observation) {
    const before = JSON.stringify(state);
    const next = step(state, observation, now);
    expect(JSON.stringify(state), 'a step changes no state in place').toBe(before);
    // A crash may keep any start of what was to be written, and none of the effects.
    const kept = roll(14) === 13 ? roll(next.events.length + 1) : undefined;
    for (const event of next.events.slice(0, kept)) write(event);
    if (kept === undefined) {
      expect(next.state).toEqual(state);
      for (const effect of next.effects) begin(effect);
    } else restart();
  }

  function write(event: Stamped) {
    if (event.type === 'job_started') {
      const { maxTotalCost, jobs: most } = state.limits;
      expect(state.spentUsd, 'no attempt starts once the budget is spent').toBeLessThan(
        maxTotalCost ?? Number.POSITIVE_INFINITY,
      );
      expect(state.halt ?? state.limitUntil, 'none starts in a pause').toBeNull();
      expect(isRehearsed, 'none starts before the checks are known to work').toBe(true);
      expect(inFlight(state).length).toBeLessThan(most);
      expect(taskOf(state, event.task).task.needs.every(isOnBranch), 'its needs are merged').toBe(true);
      expect(isOnBranch(event.task), 'a merged task is not run again').toBe(false);
    }
    if (event.type === 'rehearsing') expect(isRehearsed, 'a rehearsal that passed is not repeated').toBe(false);
    if (event.type === 'rehearsed') isRehearsed = !event.fault;
    if (event.type === 'reopened' && (event.isRevised || state.halt?.fault)) isRehearsed = false;
    journal.push(event);
    state = foldEvent(state, event);
  }

  function begin(effect: Effect) {
    if (effect.type === 'run' && !jobs.has(runIdOf(effect.task)))
      jobs.set(runIdOf(effect.task), { task: effect.task, cost: 0 });
    if (effect.type === 'merge') {
      expect(
        pending.filter(({ type }) => type === 'merge'),
        'one merge at a time',
      ).toEqual([]);
      expect(effect.tasks.length).toBeLessThanOrEqual(state.limits.mergeBatch);
    }
    if (effect.type === 'shrink') {
      const isInUse = ({ continues, phase, runs }) =>
        continues?.runId === effect.runId || (phase === 'passed' && runs.at(-1).runId === effect.runId);
      expect(state.tasks.flat().some(isInUse), 'a worktree that a task goes on in is not shrunk').toBe(false);
    }
    if (!effect.type.startsWith('stop')) pending.push(effect);
  }

  function restart(isResumed = roll(2) === 0) {
    pending = [];
    state = stored();
    if (isResumed || state.endedAt !== null) {
      const retry = state.tasks.flat().filter(({ phase }) => ['failed', 'escalated'].includes(phase) && roll(4) === 3);
      write({
        type: 'reopened',
        at: now,
        coordinator: COORDINATOR,
        retry: retry.map(({ task }) => task.id),
        limits: state.limits,
        pinned: {},
        isRevised: roll(5) === 4,
      });
    }
    observe({ type: 'taking_over', coordinator: COORDINATOR, found: [...branch], toStop: false });
  }

  function finishRehearsal() {
    const luck = roll(8);
    if (luck === 7) return observe({ type: 'rehearsal_given_up', why: 'Git died.' });
    observe({ type: 'rehearsed', warnings: [], ...(luck === 6 && { fault: FAULT }) });
  }

  function finishRun(effect: Effect & { task: string }) {
    const [task, runId] = [effect.task, runIdOf(effect.task)];
    const job = jobs.get(runId);
    if (!job.ending) job.cost += roll(4) / 10;
    if (!job.ending && roll(3) === 2) {
      pending.push(effect);
      return observe({ type: 'progress', task, runId, usage: costing(job.cost), doing: 'working', held: [] });
    }
    job.ending ??= ENDINGS[roll(ENDINGS.length)];
    observe({ type: 'job_ended', task, runId, usage: costing(job.cost), ending: job.ending });
  }

  function finishMerge(tasks: string[]) {
    const luck = roll(10);
    if (luck === 9) return observe({ type: 'merge_given_up', why: 'Git died.' });
    if (luck > 5) return observe({ type: 'not_landed', setback: { conflicts: ['file'], failures: [] } });
    const works = tasks.map((task) => ({ task, runId: runIdOf(task), commit: `commit of ${task}` }));
    for (const { task, runId } of works) {
      expect(isOnBranch(task), 'no task is merged twice').toBe(false);
      expect(taskOf(state, task).task.needs.every(isOnBranch), 'none is merged before what it needs').toBe(true);
      expect(jobs.get(runId).ending, 'only work that passed is merged').toMatchObject({
        digest: { reason: 'verified' },
      });
    }
    branch.push(...works);
    if (luck === 5) restart();
    else observe({ type: 'landed', works });
  }

  function disturb() {
    const [runId, job] = [...jobs].filter(([, { ending }]) => ending).at(-1 - roll(3)) ?? [];
    if (roll(4) === 3) observe({ type: 'stop_requested' });
    // A worker reports once more, long after.
    else if (job && !pending.some((effect) => 'task' in effect && effect.task === job.task)) {
      observe({ type: 'job_ended', task: job.task, runId, usage: costing(9), ending: ended('verified') });
    }
  }

  restart(false);
  for (
    let turns = 0;
    state.endedAt === null || (state.halt && state.halt.cause !== 'budget') || state.mergeFault;
    turns++
  ) {
    expect(turns, 'it ends').toBeLessThan(5000);
    now += 1000;
    if (state.endedAt !== null) restart(true);
    else if (roll(12) === 11) disturb();
    else if (pending.length === 0) observe({ type: 'tick' });
    else {
      const [effect] = pending.splice(roll(pending.length), 1);
      if (effect.type === 'rehearse') finishRehearsal();
      if (effect.type === 'run') finishRun(effect);
      if (effect.type === 'merge') finishMerge(effect.tasks);
      if (effect.type === 'release') {
        released.add(effect.task);
        observe({ type: 'released', task: effect.task });
      }
    }
  }
  return { state, stored: stored(), journal, branch, jobs, released };
}
