// A model of all that surrounds the scheduler: an executor, a git branch, a clock and a disk. Chance drives it.
import { expect } from 'vitest';
import { compareBranch } from '../../src/backlog/schedule/branch.js';
import type { Effect } from '../../src/backlog/schedule/draft.js';
import type { BacklogStarted, JobEnding, Limits, Request, Stamped } from '../../src/backlog/schedule/events.js';
import { foldEvent, startState } from '../../src/backlog/schedule/fold.js';
import { inherit, worksOnLine } from '../../src/backlog/schedule/inherit.js';
import { findObstacleToReturn } from '../../src/backlog/schedule/requests.js';
import { headOf, inFlight, taskOf } from '../../src/backlog/schedule/state.js';
import { type Observation, step } from '../../src/backlog/schedule/step.js';
import type { Task } from '../../src/backlog/task.js';
import { NO_USAGE } from '../../src/core/fold.js';
import type { Reason } from '../../src/core/verdict.js';
import { modelGit } from './model-git.js';

export const COORDINATOR = { pid: 1, startTime: 'never' };

export const task = (id: string, needs: string[] = [], more: Partial<Task> = {}): Task => ({
  ...{ id, needs, title: `Title of ${id}`, text: `Text of ${id}`, key: `${id}.0`, done: false },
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
  ...(['checks_failed', 'deadline', 'policy', 'billing', 'budget', 'checks_unavailable', 'no_changes'] as const).map(
    (reason) => ended(reason),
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
export function play(first: Stamped<BacklogStarted>, dice: number[]) {
  let started = first;
  let list = first.tasks;
  /** Where this night's events begin in `journal`, and what the nights before it cost. */
  const night = { start: 0, spentBefore: 0 };
  const rolls = [...dice];
  const roll = (sides: number) => (rolls.pop() ?? 0) % sides;
  const journal: Stamped[] = [];
  const jobs = new Map<string, Job>();
  const git = modelGit(started.baseCommit);
  const byHand: string[] = [];
  let requests = 0;
  const released = new Set<string>();
  let state = startState(started);
  let pending: Effect[] = [];
  let now = 0;
  let isRehearsed = false;

  const end = () => (state.rebuild ? headOf(state) : git.tip);
  const isOnBranch = (id: string, tip = end()) => git.changes(tip).some(({ change }) => change === id);
  const areNeedsOn = (id: string, tip = end()) =>
    taskOf(state, id).task.needs.every((need) => isOnBranch(need, tip) || taskOf(state, need).blocksNothing);
  const runIdOf = (id: string) => taskOf(state, id).runs.at(-1).runId;
  const stored = () => JSON.parse(JSON.stringify(journal.slice(night.start))).reduce(foldEvent, startState(started));

  function observe(observation: Observation) {
    const before = JSON.stringify(state);
    const next = step(state, observation, now);
    expect(JSON.stringify(state), 'a step changes no state in place').toBe(before);
    // A crash may keep any start of what was to be written, and none of the effects.
    const kept = roll(14) === 13 ? roll(next.events.length + 1) : undefined;
    for (const event of next.events.slice(0, kept)) write(event);
    if (kept === undefined) {
      expect(JSON.stringify(next.state)).toBe(JSON.stringify(state));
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
      expect((state.rebuild ? state.working : inFlight(state)).length).toBeLessThan(most);
      expect(areNeedsOn(event.task), 'its needs are merged').toBe(true);
      const { task, replies, droppedWith } = taskOf(state, event.task);
      expect(droppedWith, 'a dropped task is not run').toBeUndefined();
      expect(task.isByHand && replies.length === 0, "no agent touches a person's commit unasked").toBeFalsy();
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
    const movesBranch = ({ type }: Effect) => ['merge', 'read_branch', 'publish'].includes(type);
    if (movesBranch(effect)) expect(pending.filter(movesBranch), 'one thing at a time works on the branch').toEqual([]);
    if (effect.type === 'merge') expect(effect.tasks.length).toBeLessThanOrEqual(state.limits.mergeBatch);
    if (effect.type === 'shrink') {
      const isInUse = ({ continues, phase, runs, isRequeued }) =>
        continues?.runId === effect.runId || (phase === 'passed' && !isRequeued && runs.at(-1).runId === effect.runId);
      const unasked = state.tasks.flat().filter(({ replies }) => replies.length === 0);
      expect(unasked.some(isInUse), 'a worktree that a task goes on in is not shrunk').toBe(false);
    }
    if (!effect.type.startsWith('stop')) pending.push(effect);
  }

  function restart(isResumed = roll(2) === 0) {
    pending = [];
    state = stored();
    if (isResumed || state.endedAt !== null) {
      const retry = state.tasks
        .flat()
        .filter(({ phase }) => ['failed', 'escalated', 'unchanged', 'dropped'].includes(phase) && roll(4) === 3)
        .filter(({ task }) => !findObstacleToReturn(state, task.id, []));
      const isAsking = roll(3) === 2;
      write({
        type: 'reopened',
        at: now,
        coordinator: COORDINATOR,
        retry: retry.map(({ task }) => task.id),
        limits: state.limits,
        pinned: {},
        isRevised: roll(5) === 4,
        staysStopped: isAsking && state.halt?.cause === 'stopped',
      });
      if (isAsking) write({ ...nextRequest(), at: now });
    }
    const found = git.changes().filter(({ runId }) => runId);
    const works = found.map(({ change, runId, id }) => ({ task: change, runId, commit: id }));
    observe({ type: 'taking_over', coordinator: COORDINATOR, found: works, toStop: false });
  }

  /** The list is reordered, and may lose a task, gain one, and have one ticked or changed. */
  function editList() {
    const [gone, ticked, changed, needed] = [0, 1, 2, 3].map(() => list[roll(2 * list.length)]?.id);
    const mark = `n${journal.length}`;
    const edited = [...list.filter(({ id }) => id !== gone), task(mark, needed ? [needed] : [])].map((each) => ({
      ...each,
      needs: each.needs.filter((id) => id !== gone),
      done: each.done || each.id === ticked,
      ...(each.id === changed && { key: `${each.id}-${mark}.0` }),
    }));
    list = edited.reverse();
  }

  function beginNextNight() {
    write({ ...compareBranch(state, git.read(state)), at: now });
    const earlier = state;
    editList();
    const unknown = { found: new Map(), reverted: new Set<string>(), collected: new Set<string>(), named: [] };
    const { tasks, inheritance, ids } = inherit(list, {
      ...unknown,
      earlier,
      base: state.base,
      line: worksOnLine(earlier),
    });
    expect(new Set(tasks.map(({ id }) => id)).size, 'no two tasks share an id').toBe(tasks.length);
    git.rename(ids);
    for (const job of jobs.values()) job.task = ids.get(job.task) ?? job.task;
    for (const id of [...released]) released.add(ids.get(id) ?? id);
    started = { ...started, backlogId: `b${journal.length}`, tasks };
    Object.assign(night, { start: journal.length, spentBefore: night.spentBefore + state.spentUsd });
    isRehearsed = false;
    state = startState(started);
    write({ ...inheritance, at: now });
    for (const { task, phase, droppedWith, replies } of earlier.tasks.flat()) {
      const heir = ids.has(task.id) ? taskOf(state, ids.get(task.id)) : undefined;
      if (phase === 'merged') expect(heir.phase, 'a merged task is not done again').toBe('merged');
      if (!heir || heir.task.done) continue;
      if (droppedWith === task.id) expect(heir.phase, 'a dropped task stays dropped').toBe('dropped');
      expect(heir.replies, 'no reply is forgotten').toEqual(replies);
    }
    restart(false);
  }

  function nextRequest() {
    const ids = [...state.places.keys()];
    const pick = () => ids[roll(ids.length)];
    const kinds: (() => Request)[] = [
      () => ({ kind: 'reply', task: pick(), text: `Reply ${requests}` }),
      () => ({ kind: 'drop', tasks: [...new Set([pick(), pick()].slice(roll(2)))] }),
      () => ({ kind: 'update', base: git.add({ isChecked: true }), baseBranch: 'main', landed: [] }),
    ];
    return { type: 'asked', requestId: `r${++requests}`, request: kinds[roll(3)]() } as const;
  }

  function commitByHand() {
    git.tip = git.add({ parent: git.tip, change: 'by hand' });
    byHand.push(git.tip);
  }

  /** Only its owner's drop takes a person's commit off the branch, and only their reply has an agent redo it. */
  function expectNothingLost() {
    const isGivenUp = (commit: string) =>
      journal.some(
        (event) =>
          event.type === 'branch_read' &&
          event.byHand.some(({ id, commits }) => commits.includes(commit) && wasAskedAbout(id)),
      );
    const lost = byHand.filter((commit) => !isOnBranch(commit, git.tip) && !isGivenUp(commit));
    expect(lost, "no commit of a person's is lost").toEqual([]);
  }

  function wasAskedAbout(id: string) {
    return journal.some((event) => event.type === 'asked' && JSON.stringify(event.request).includes(`"${id}"`));
  }

  function finishPublishing() {
    const luck = roll(8);
    if (luck === 7) return observe({ type: 'merge_given_up', why: 'Git died.' });
    if (!git.isPublished(state)) {
      if (git.tip !== state.rebuild.from) return observe(git.read(state));
      git.moveTo(headOf(state));
      expectNothingLost();
      for (const { change } of git.changes().filter(({ runId }) => runId)) {
        expect(taskOf(state, change).phase, 'no dropped task is on the branch').toBe('merged');
        expect(areNeedsOn(change), 'nor one without what it needs').toBe(true);
      }
    }
    if (luck === 6) restart();
    else observe({ type: 'published' });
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
    let head = end();
    const works = tasks.map((task) => {
      const { isRequeued, accepted } = taskOf(state, task);
      const runId = isRequeued ? accepted.runId : runIdOf(task);
      expect(areNeedsOn(task, head), 'none is merged before what it needs').toBe(true);
      if (runId)
        expect(jobs.get(runId).ending, 'only work that passed is merged').toMatchObject({
          digest: { reason: 'verified' },
        });
      const sources = isRequeued ? accepted.commits.map(git.get) : [{ change: task, runId }];
      const commits = sources.map((source) => {
        head =
          source.parent === head ? source.id : git.add({ parent: head, change: source.change, runId: source.runId });
        return head;
      });
      return { task, runId, commit: head, commits, isChecked: task === tasks.at(-1) };
    });
    git.get(head).isChecked = true;
    if (!state.rebuild) git.moveTo(head);
    if (luck === 5) restart();
    else observe({ type: 'landed', works });
  }

  function disturb() {
    const [runId, job] = [...jobs].filter(([, { ending }]) => ending).at(-1 - roll(3)) ?? [];
    const luck = roll(8);
    if (luck === 7) observe({ type: 'stop_requested' });
    else if (luck > 3) observe(nextRequest());
    else if (luck > 1) commitByHand();
    // A worker reports once more, long after.
    else if (
      job &&
      state.places.has(job.task) &&
      !pending.some((effect) => 'task' in effect && effect.task === job.task)
    ) {
      observe({ type: 'job_ended', task: job.task, runId, usage: costing(9), ending: ended('verified') });
    }
  }

  const needsResume = () =>
    (state.halt && state.halt.cause !== 'budget') ||
    state.mergeFault ||
    state.staysStopped ||
    (state.rebuild && !state.halt);

  restart(false);
  // The morning goes on for as long as there are dice.
  for (let turns = 0; state.endedAt === null || needsResume() || rolls.length > 0; turns++) {
    expect(turns, 'it ends').toBeLessThan(5000);
    now += 1000;
    if (state.endedAt !== null) {
      if (roll(4) === 3) commitByHand();
      if (roll(3) === 2 && !state.rebuild && state.asked.length === 0) beginNextNight();
      else restart(true);
    } else if (roll(12) === 11) disturb();
    else if (pending.length === 0) observe({ type: 'tick' });
    else {
      const [effect] = pending.splice(roll(pending.length), 1);
      if (effect.type === 'rehearse') finishRehearsal();
      if (effect.type === 'run') finishRun(effect);
      if (effect.type === 'merge') finishMerge(effect.tasks);
      if (effect.type === 'read_branch') observe(git.read(state));
      if (effect.type === 'publish') finishPublishing();
      if (effect.type === 'release') {
        released.add(effect.task);
        observe({ type: 'released', task: effect.task });
      }
    }
  }
  expectNothingLost();
  return {
    state,
    stored: stored(),
    spentUsd: night.spentBefore + state.spentUsd,
    journal,
    branch: git.changes().filter(({ runId }) => runId),
    jobs,
    released,
  };
}
