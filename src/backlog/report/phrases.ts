// The wording that a backlog's reports share. It may hold untrusted text, which each format escapes in its own way.
import { type BacklogResult, type BacklogTask, type BacklogTaskState, TASK_STATES } from '../../core/backlog.js';
import { formatDuration } from '../../core/duration.js';
import { describeCost } from '../../report/phrases.js';

const STANDINGS: Record<BacklogResult['state'], string> = {
  running: 'RUNNING',
  finished: 'FINISHED',
  paused: 'PAUSED',
  stopped: 'STOPPED',
  out_of_budget: 'OUT OF BUDGET',
  lost: 'LOST',
};

export const MARKS: Record<BacklogTaskState, string> = {
  merged: '✔',
  running: '▸',
  waiting: '·',
  failed: '✘',
  escalated: '!',
  blocked: '⊘',
  unchanged: '=',
  dropped: '-',
  done: '✔',
};

/** What needs a person comes first. */
const GROUPS: [title: string, states: BacklogTaskState[]][] = [
  ['Waiting for you', ['escalated']],
  ['Failed', ['failed']],
  ['Blocked', ['blocked']],
  ['Under way', ['running']],
  ['Merged', ['merged']],
  ['Not started', ['waiting']],
];

/** `3 of 5 merged, 1 failed, 1 blocked` */
export function describeCounts({ counts, tasks }: Pick<BacklogResult, 'counts' | 'tasks'>): string {
  const others = TASK_STATES.filter((state) => state !== 'merged' && counts[state] > 0).map(
    (state) => `${counts[state]} ${state === 'done' ? 'done before' : state}`,
  );
  return [`${counts.merged} of ${tasks.length - counts.done} merged`, ...others].join(', ');
}

export function headlineOf(result: BacklogResult): string {
  return `${STANDINGS[result.state]} — ${describeCounts(result)}`;
}

export function groupsOf({ tasks }: BacklogResult): { title: string; tasks: BacklogTask[] }[] {
  const shownAs = ({ state, pending }: BacklogTask): BacklogTaskState => (pending.length > 0 ? 'escalated' : state);
  return GROUPS.map(([title, states]) => ({
    title,
    tasks: tasks.filter((task) => states.includes(shownAs(task))),
  })).filter((group) => group.tasks.length > 0);
}

export function listFigures({
  branch,
  baseCommit,
  durationMs,
  usage,
  maxTotalCost,
}: BacklogResult): [string, string][] {
  return [
    ['Branch', `${branch}, from ${baseCommit.slice(0, 12)}`],
    ['Elapsed', formatDuration(durationMs)],
    ['Cost', `${describeCost(usage)}${maxTotalCost === null ? '' : `; the budget is $${maxTotalCost}`}`],
  ];
}

/** What became of a task, with its commit if it has one. */
export function outcomeOf({ state, commit, summary }: BacklogTask): string {
  if (state !== 'merged') return summary;
  return `${commit?.slice(0, 8) ?? 'the branch held this change already'} · ${summary}`;
}

/** What a person can or must do about a task. */
export function listActions({
  state,
  pending,
  deferred,
  nextStep,
  runs,
}: BacklogTask): [label: string, command: string][] {
  const isGivenUp = state === 'failed' || state === 'escalated';
  return [
    ...pending.flatMap(({ runId, callId, call }): [string, string][] => [
      ['Held', call],
      ['Answer', `chaperone approve ${runId} --call ${callId}`],
    ]),
    ...deferred.map((call): [string, string] => ['Left for you', call]),
    ...(isGivenUp ? runs.slice(-1) : []).map((runId): [string, string] => ['More', `chaperone report ${runId}`]),
    ...(nextStep === null ? [] : [['Next', nextStep] as [string, string]]),
  ];
}
