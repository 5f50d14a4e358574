// `backlog run --dry-run`: the list as a backlog would begin it.
import type { BacklogTask } from '../../core/backlog.js';
import { UsageError } from '../../core/errors.js';
import type { Environment } from '../../core/layout.js';
import { maskValue } from '../../core/mask.js';
import { oneLine } from '../../core/text.js';
import { inFolderOfChecks } from '../../run/inputs/project.js';
import { findCommit, openRepositoryIfAny } from '../../workspace/branches.js';
import { briefingOf } from '../briefing.js';
import type { NewBacklog } from '../create.js';
import { promptOf } from '../job.js';
import { DEFAULT_LIMITS, withLimits } from '../limits.js';
import type { Need, Place, Skipped } from '../lists/item.js';
import { startOrder } from '../lists/order.js';
import { type List, readList } from '../lists/read.js';
import { foldEvent, startState } from '../schedule/fold.js';
import { type BacklogState, type TaskState, taskOf } from '../schedule/state.js';
import { gatherListSecrets, withMaskedMistakes } from '../secrets.js';
import { describeTask, isShown } from '../task-result.js';
import { warnOfMaskedTasks } from '../temporal/masking.js';
import { readFiles } from '../terms.js';
import { type NightPlan, planNight } from './plan.js';

export interface PreviewedTask extends Pick<BacklogTask, 'id' | 'title' | 'needs' | 'state' | 'runs' | 'commit'> {
  /** Why it will not run, unless the list marks it as done. */
  reason: string | null;
  key: string | null;
  text: string;
  /** Why it needs each task that it does. */
  waits: Need[];
  /** Null for a task that only an earlier night's list had. */
  place: Place | null;
}

export interface Preview extends Pick<List, 'format' | 'introduction' | 'warnings'> {
  /** The backlog that it would continue. */
  continues: string | null;
  /** Null where it would make a branch of its own. */
  branch: string | null;
  /** In the order in which they would start. */
  tasks: PreviewedTask[];
  skipped: (Place & Omit<Skipped, 'place'>)[];
  /** The lines of a Markdown list that are neither a task nor skipped. */
  notes: (Place & { isTold: boolean })[];
  /** What the agent of the task that `show` names would be told. */
  prompt?: string;
}

export interface PreviewRequest extends NewBacklog {
  show?: string;
}

type Plan = Pick<NightPlan, 'tasks' | 'warnings' | 'branch' | 'inheritance'> & { request: NewBacklog };

const EARLIER_NIGHT = 'an earlier night did the task between them';

/** It is for people to read, so secrets are masked in it. */
export async function previewBacklog(asked: PreviewRequest, env: Environment): Promise<Preview> {
  const shown = await withMaskedMistakes(asked, env, () => preview(asked, env));
  const { mask } = await gatherListSecrets(asked, env);
  const tasks = shown.tasks.map((task) => ({ ...task, done: task.state !== 'waiting' }));
  const aboutWorkers = asked.temporal === undefined ? [] : warnOfMaskedTasks({ ...shown, tasks }, mask);
  return maskValue({ ...shown, warnings: [...aboutWorkers, ...shown.warnings] }, mask);
}

async function preview(asked: PreviewRequest, env: Environment): Promise<Preview> {
  const limits = withLimits(DEFAULT_LIMITS, asked);
  const list = readList(asked.list, asked);
  const { tasks, inheritance, branch, warnings, request } = await planIfPossible(asked, list, env);
  // Only the tasks and what they are told are read from this state, so the rest of its start can stay empty.
  const start = startState({
    type: 'started',
    at: 0,
    format: 0,
    version: '',
    backlogId: '',
    project: asked.project,
    list: asked.list.name,
    ...briefingOf(request, list.introduction),
    tasks,
    branch: branch ?? '',
    baseCommit: '',
    limits,
    flags: {},
    settingsFiles: [],
    pinned: {},
    warnings: [],
    coordinator: { pid: 0, startTime: '' },
  });
  const state = inheritance ? foldEvent(start, { ...inheritance, at: 0 }) : start;
  const entries = startOrder(tasks).map(({ id }) => taskOf(state, id));
  const waiting = new Set(entries.filter(({ phase }) => phase === 'waiting').map(({ task }) => task.id));
  return {
    format: list.format,
    introduction: list.introduction,
    continues: inheritance?.from ?? null,
    branch: branch ?? null,
    warnings: [...list.warnings, ...warnings],
    tasks: entries.filter(isShown).map((entry) => previewTask(state, entry, list)),
    skipped: list.skipped.map(({ place, ...rest }) => ({ ...place(), ...rest })).sort(byPlace),
    notes: list.notes
      .flatMap(({ places, covers }) => {
        const isTold = covers.some((id) => waiting.has(id));
        return places.map((place) => ({ ...place, isTold }));
      })
      .sort(byPlace),
    ...(asked.show !== undefined && { prompt: promptFor(state, entries, asked.show) }),
  };
}

function previewTask(state: BacklogState, entry: TaskState, { origins }: List): PreviewedTask {
  const { id, title, needs, state: shown, runs, commit, summary } = describeTask(state, entry, 0);
  const { key = null, text } = entry.task;
  const isPlain = entry.phase === 'waiting' || (entry.phase === 'done' && entry.doneBecause === undefined);
  const origin = origins.get(id);
  // Where the list gives two reasons, the one that it states comes first.
  const whys = new Map(origin?.needs.map((need): [string, string] => [need.id, need.why]).reverse());
  const waits = needs.map((need) => ({ id: need, why: whys.get(need) ?? EARLIER_NIGHT }));
  const reason = isPlain ? null : summary;
  return { id, title, needs, state: shown, runs, commit, reason, key, text, waits, place: origin?.place() ?? null };
}

function byPlace(one: Place, other: Place): number {
  return one.file === other.file ? one.line - other.line : one.file.localeCompare(other.file);
}

function promptFor(state: BacklogState, entries: TaskState[], id: string): string {
  const entry = entries.find(({ task }) => task.id === id);
  if (!entry) throw new UsageError(`the list has no task "${oneLine(id, 100)}" to start. --dry-run prints their ids.`);
  if (entry.phase !== 'waiting') throw new UsageError(`task ${id} would not start, so no agent gets a text for it.`);
  // Its first run of this night hears all the replies.
  return promptOf(state, { ...entry, runs: [] });
}

/** A list can be tried out where there is no repository yet, or no commit. */
async function planIfPossible(asked: NewBacklog, { tasks }: List, env: Environment): Promise<Plan> {
  const repository = await openRepositoryIfAny(asked.project, env);
  if (!repository || !(await findCommit(repository, 'HEAD')))
    return { tasks, warnings: [], branch: asked.into, request: asked };
  const request = inFolderOfChecks(asked, env);
  const { base } = readFiles(request, env).settings;
  return { ...(await planNight(repository, { ...request, list: asked.list.name, tasks, base }, env)), request };
}
