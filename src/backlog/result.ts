// From the scheduler's state to what users and programs read.

import { type BacklogResult, type BacklogTask, TASK_STATES } from '../core/backlog.js';
import { warnOfCredits } from '../core/credits.js';
import { describeObstacle } from '../core/obstacle.js';
import { sumUsage } from '../core/usage.js';
import { EXIT_CODES } from '../core/verdict.js';
import { listSome } from '../report/phrases.js';
import { describeSetAside } from './report/phrases.js';
import type { Halt } from './schedule/events.js';
import { type BacklogState, findMisfits, raiseBudgetCommand } from './schedule/state.js';
import { describeTask, isShown, nextStepFor } from './task-result.js';

export type { BacklogResult };

const HALTED: Record<Halt['cause'], BacklogResult['state']> = {
  stopped: 'stopped',
  budget: 'out_of_budget',
  account: 'paused',
  fault: 'paused',
};

export function resultOfBacklog(
  state: BacklogState,
  { now, isAbandoned }: { now: number; isAbandoned: boolean },
): BacklogResult {
  const { backlogId, project, list, branch, at } = state.started;
  const until = state.endedAt ?? (isAbandoned ? state.lastEventAt : now);
  const entries = state.tasks.flat();
  const tasks = entries.filter(isShown).map((entry) => describeTask(state, entry, until));
  const counts = Object.fromEntries(TASK_STATES.map((name) => [name, 0])) as BacklogResult['counts'];
  for (const task of tasks) counts[task.state] += 1;
  const standing = standingOf(state, counts, isAbandoned);
  const fault = standing === 'paused' || standing === 'running' ? faultOf(state) : null;
  const usage = sumUsage(entries.flatMap(({ runs }) => runs.map((run) => run.usage)));
  return {
    schemaVersion: 1,
    backlogId,
    state: standing,
    holdUp: fault ? describeObstacle(fault) : holdUpOf(state, standing),
    fault,
    nextStep: nextStepOf(state, standing, tasks),
    project,
    list,
    branch,
    baseCommit: state.base,
    baseBranch: state.baseBranch ?? null,
    isRebuilding: state.rebuild !== undefined || state.asked.length > 0,
    startedAt: new Date(at).toISOString(),
    durationMs: Math.max(0, until - at),
    maxTotalCost: state.limits.maxTotalCost,
    maxTotalTokens: state.limits.maxTotalTokens ?? null,
    usage,
    counts,
    warnings: [
      ...(state.continuedBy ? [`Backlog ${state.continuedBy} has taken over these tasks.`] : []),
      ...warningsAtStart(state),
      ...state.rehearsal.warnings,
      ...warnOfRefusal(state),
      ...adviseInstall(state),
      ...warnOfCredits(usage),
      ...Object.values(state.setAside)
        .filter(({ until }) => until === null)
        .map(describeSetAside),
      ...(standing === 'running' && state.maySleep ? [state.maySleep] : []),
    ],
    tasks,
  };
}

/** With `--detach`, the command has returned before its request has its turn. */
function warnOfRefusal({ answered }: BacklogState): string[] {
  const why = Object.values(answered).at(-1);
  return why ? [`Your last request was refused: ${why}`] : [];
}

function adviseInstall({ tasks }: BacklogState): string[] {
  const changed = tasks.flat().flatMap(({ phase, digest }) => (phase === 'merged' ? (digest?.manifests ?? []) : []));
  const names = listSome([...new Set(changed)], 5, String).join(', ');
  return names === ''
    ? []
    : [`Merged tasks have changed ${names}. Install the dependencies once you have merged the branch.`];
}

/** The warnings that are known before a coordinator takes over. */
export function warningsAtStart({ started, terms }: BacklogState): string[] {
  return [...started.warnings, ...terms.aboutTerms];
}

export function exitCodeOf({ state, counts, tasks }: BacklogResult): number {
  if (state === 'running') return EXIT_CODES.unfinished;
  const isSettled = counts.merged + counts.done + counts.dropped === tasks.length;
  if (isSettled && state === 'finished') return EXIT_CODES.PASS;
  const needsPerson = counts.escalated + counts.unchanged > 0 || state === 'paused' || state === 'lost';
  return needsPerson ? EXIT_CODES.ESCALATE : EXIT_CODES.FAIL;
}

function standingOf(
  { endedAt, halt, rebuild, asked, staysStopped }: BacklogState,
  counts: BacklogResult['counts'],
  isAbandoned: boolean,
): BacklogResult['state'] {
  if (endedAt === null) return isAbandoned ? 'lost' : 'running';
  if (!rebuild && asked.length + counts.waiting + counts.running === 0) return 'finished';
  if (halt) return HALTED[halt.cause];
  if (rebuild) return 'paused';
  return staysStopped ? 'stopped' : 'finished';
}

/** The cure goes on to say how a correction reaches the backlog. */
function faultOf({ halt, terms }: BacklogState): BacklogResult['fault'] {
  if (!halt?.fault) return null;
  const fixed = (['setup', 'verify'] as const).filter((key) => terms.given.flags[key] !== undefined);
  const how =
    fixed.length === 0
      ? '`backlog resume` reads the settings again, and takes flags such as --setup and --verify.'
      : `The backlog keeps its ${fixed.map((key) => (key === 'setup' ? 'setup' : 'checks')).join(' and ')} whatever the settings say, unless \`backlog resume\` is given ${fixed.map((key) => `--${key}`).join(' or ')}.`;
  const commits = 'A commit of yours reaches the tasks with `chaperone backlog update`.';
  return { ...halt.fault, cure: `${halt.fault.cure} ${how} ${commits}` };
}

function holdUpOf(state: BacklogState, standing: BacklogResult['state']): string | null {
  const { halt, limitUntil, rehearsal, started } = state;
  if (standing === 'finished') return null;
  if (standing === 'lost')
    return 'Its coordinator died. Runs that were under way go on, and nothing is merged meanwhile.';
  if (halt) return halt.why;
  if (rehearsal.phase === 'running') return `Rehearsal: ${rehearsal.doing}`;
  if (findMisfits(state).length > 0)
    return `A commit of yours does not fit the rebuilt branch. Until you have decided, ${started.branch} stays as it was.`;
  if (limitUntil !== null) return `It waits for the usage limit to reset, at ${new Date(limitUntil).toISOString()}.`;
  if (state.rebuild) return `${started.branch} is being rebuilt, and moves once that is done.`;
  return standing === 'stopped' ? 'It was stopped.' : null;
}

function nextStepOf(state: BacklogState, standing: BacklogResult['state'], tasks: BacklogTask[]): string | null {
  const { backlogId } = state.started;
  if (state.continuedBy) return `chaperone backlog status ${state.continuedBy}`;
  if (standing === 'running') return `chaperone backlog wait ${backlogId}`;
  if (standing === 'out_of_budget') return raiseBudgetCommand(state);
  const [misfit] = state.halt ? [] : findMisfits(state);
  if (misfit) return nextStepFor(state, misfit);
  if (standing !== 'finished') return `chaperone backlog resume ${backlogId}`;
  return tasks.some(({ commit }) => commit !== null) ? `chaperone backlog diff --backlog ${backlogId}` : null;
}
