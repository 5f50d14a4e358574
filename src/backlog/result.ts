// From the scheduler's state to what users and programs read.
import { type BacklogResult, type BacklogTask, type BacklogTaskState, TASK_STATES } from '../core/backlog.js';
import { warnOfCredits } from '../core/credits.js';
import { NO_USAGE } from '../core/fold.js';
import { isResumedNext } from '../core/fold-result.js';
import { describeObstacle } from '../core/obstacle.js';
import type { Usage } from '../core/result.js';
import { shellQuote } from '../core/text.js';
import { EXIT_CODES } from '../core/verdict.js';
import { listSome } from '../report/phrases.js';
import type { Halt } from './schedule/events.js';
import { type BacklogState, placeOf, type TaskState, taskOf } from './schedule/state.js';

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
  const { backlogId, project, list, branch, baseCommit, at } = state.started;
  const until = state.endedAt ?? (isAbandoned ? state.lastEventAt : now);
  const entries = state.tasks.flat();
  const tasks = entries.map((entry) => describeTask(state, entry, until));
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
    nextStep: nextStepOf(state, standing, counts),
    project,
    list,
    branch,
    baseCommit,
    baseBranch: state.started.baseBranch ?? null,
    isRebuilding: false,
    startedAt: new Date(at).toISOString(),
    durationMs: Math.max(0, until - at),
    maxTotalCost: state.limits.maxTotalCost,
    usage,
    counts,
    warnings: [
      ...warningsAtStart(state),
      ...state.rehearsal.warnings,
      ...adviseInstall(state),
      ...warnOfCredits(usage),
      ...(standing === 'running' && state.maySleep ? [state.maySleep] : []),
    ],
    tasks,
  };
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
  if (counts.merged + counts.done === tasks.length) return EXIT_CODES.PASS;
  return counts.escalated > 0 || state === 'paused' || state === 'lost' ? EXIT_CODES.ESCALATE : EXIT_CODES.FAIL;
}

function standingOf(
  { endedAt, halt }: BacklogState,
  counts: BacklogResult['counts'],
  isAbandoned: boolean,
): BacklogResult['state'] {
  if (endedAt === null) return isAbandoned ? 'lost' : 'running';
  return halt && counts.waiting + counts.running > 0 ? HALTED[halt.cause] : 'finished';
}

/** The cure goes on to say how a correction reaches the backlog. */
function faultOf({ halt, terms, started: { branch } }: BacklogState): BacklogResult['fault'] {
  if (!halt?.fault) return null;
  const fixed = (['setup', 'verify'] as const).filter((key) => terms.given.flags[key] !== undefined);
  const how =
    fixed.length === 0
      ? '`backlog resume` reads the settings again, and takes flags such as --setup and --verify.'
      : `The backlog keeps its ${fixed.map((key) => (key === 'setup' ? 'setup' : 'checks')).join(' and ')} whatever the settings say, unless \`backlog resume\` is given ${fixed.map((key) => `--${key}`).join(' or ')}.`;
  const commits = `A commit of yours reaches the tasks once you have merged it into ${branch}.`;
  return { ...halt.fault, cure: `${halt.fault.cure} ${how} ${commits}` };
}

function holdUpOf({ halt, limitUntil, rehearsal }: BacklogState, standing: BacklogResult['state']): string | null {
  if (standing === 'finished') return null;
  if (standing === 'lost')
    return 'Its coordinator died. Runs that were under way go on, and nothing is merged meanwhile.';
  if (!halt && rehearsal.phase === 'running') return `Rehearsal: ${rehearsal.doing}`;
  return (
    halt?.why ??
    (limitUntil === null ? null : `It waits for the usage limit to reset, at ${new Date(limitUntil).toISOString()}.`)
  );
}

function nextStepOf(
  { started }: BacklogState,
  standing: BacklogResult['state'],
  counts: BacklogResult['counts'],
): string | null {
  const { backlogId, baseCommit, branch } = started;
  if (standing === 'running') return `chaperone backlog wait ${backlogId}`;
  if (standing === 'out_of_budget') return `chaperone backlog resume ${backlogId} --max-total-cost USD`;
  if (standing !== 'finished') return `chaperone backlog resume ${backlogId}`;
  return counts.merged > 0 ? `git log --stat ${shellQuote(`${baseCommit.slice(0, 12)}..${branch}`)}` : null;
}

function describeTask(state: BacklogState, entry: TaskState, now: number): BacklogTask {
  const { task, phase, runs, live, digest, trouble, merged } = entry;
  const runId = runs.at(-1)?.runId ?? '';
  const isGivenUp = phase === 'failed' || phase === 'escalated';
  const resume = `chaperone backlog resume ${state.started.backlogId}`;
  const canGoOn = phase === 'escalated' && digest?.runId === runId && isResumedNext(digest.reason);
  const byHand = canGoOn && digest.nextStep ? `${digest.nextStep} && ${resume}` : undefined;
  return {
    id: task.id,
    title: task.title,
    needs: task.needs,
    state: stateOf(state, entry),
    runs: runs.filter(({ began }) => began).map((run) => run.runId),
    commit: merged?.commit ?? null,
    summary: summaryOf(state, entry),
    detail: (isGivenUp && trouble?.detail) || '',
    evidence: merged && digest?.runId === merged.runId ? digest.evidence : null,
    question: (phase === 'escalated' && digest?.question) || null,
    notes: digest?.notes ?? [],
    pending: (live?.held ?? []).map(({ callId, call }) => ({ runId, callId, call })),
    deferred: isGivenUp || phase === 'merged' ? (digest?.deferred ?? []) : [],
    nextStep: isGivenUp ? (byHand ?? `${resume} --retry ${shellQuote(task.id)}`) : null,
    costUsd: sumUsage(runs.map(({ usage }) => usage)).costUsd,
    durationMs: runs.reduce((sum, { startedAt, endedAt = now }) => sum + Math.max(0, endedAt - startedAt), 0),
  };
}

function stateOf({ endedAt }: BacklogState, { phase }: TaskState): BacklogTaskState {
  if (phase !== 'working' && phase !== 'passed') return phase;
  return endedAt === null ? 'running' : 'waiting';
}

function summaryOf(
  state: BacklogState,
  { task, phase, live, digest, trouble, continues, merged, runs }: TaskState,
): string {
  if (phase === 'done') return 'marked as done in the list';
  if (phase === 'merged')
    return merged?.runId === runs.at(-1)?.runId && digest
      ? digest.evidence
      : `merged by hand, from run ${merged?.runId}`;
  if (phase === 'passed')
    return state.merging.includes(placeOf(state, task.id)) ? 'merging' : 'passed, and waits to be merged';
  if (phase === 'working') return `${live?.doing ?? 'starting'}${continues?.handBack ? ', after a failed merge' : ''}`;
  if (phase !== 'waiting') return trouble?.why ?? '';
  const unmet = task.needs.filter((id) => !['merged', 'done'].includes(taskOf(state, id).phase));
  if (unmet.length > 0) return `needs ${unmet.slice(0, 5).join(', ')}${unmet.length > 5 ? ' and more' : ''}`;
  return continues ? 'begun, and will go on from there' : 'ready';
}

function sumUsage(usages: Usage[]): Usage {
  const sum = (count: (usage: Usage) => number | null): number =>
    usages.reduce((total, usage) => total + (count(usage) ?? 0), 0);
  if (usages.length === 0) return NO_USAGE;
  return {
    inputTokens: sum((usage) => usage.inputTokens),
    outputTokens: sum((usage) => usage.outputTokens),
    cacheReadTokens: sum((usage) => usage.cacheReadTokens),
    cacheWriteTokens: sum((usage) => usage.cacheWriteTokens),
    costUsd: usages.some(({ costUsd }) => costUsd !== null)
      ? Math.round(sum((usage) => usage.costUsd) * 1e6) / 1e6
      : null,
    models: [...new Set(usages.flatMap(({ models }) => models))],
    ...(usages.some(({ usedCredits }) => usedCredits) && { usedCredits: true }),
  };
}
