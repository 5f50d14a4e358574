// `backlog run --dry-run`: the list as a backlog would begin it.
import type { BacklogTask } from '../../core/backlog.js';
import type { Environment } from '../../core/layout.js';
import { inFolderOfChecks } from '../../run/inputs/project.js';
import { findCommit, openRepositoryIfAny } from '../../workspace/branches.js';
import type { NewBacklog } from '../create.js';
import { DEFAULT_LIMITS, withLimits } from '../limits.js';
import { startOrder } from '../lists/order.js';
import { type List, readList } from '../lists/read.js';
import { foldEvent, startState } from '../schedule/fold.js';
import { taskOf } from '../schedule/state.js';
import { describeTask, isShown } from '../task-result.js';
import { readFiles } from '../terms.js';
import { type NightPlan, planNight } from './plan.js';

export interface PreviewedTask extends Pick<BacklogTask, 'id' | 'title' | 'needs' | 'state' | 'runs' | 'commit'> {
  /** Why it will not run, unless the list marks it as done. */
  reason: string | null;
  key: string | null;
  text: string;
}

export interface Preview extends Pick<List, 'format' | 'introduction' | 'warnings'> {
  /** The backlog that it would continue. */
  continues: string | null;
  /** Null where it would make a branch of its own. */
  branch: string | null;
  /** In the order in which they would start. */
  tasks: PreviewedTask[];
}

type Plan = Pick<NightPlan, 'tasks' | 'warnings' | 'branch' | 'inheritance'>;

export async function previewBacklog(asked: NewBacklog, env: Environment): Promise<Preview> {
  const limits = withLimits(DEFAULT_LIMITS, asked);
  const list = readList(asked.list, asked);
  const { tasks, inheritance, branch, warnings } = await planIfPossible(asked, list, env);
  // Only the tasks are read from this state, so the rest of its start can stay empty.
  const start = startState({
    type: 'started',
    at: 0,
    format: 0,
    version: '',
    backlogId: '',
    project: asked.project,
    list: asked.list.name,
    introduction: '',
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
  return {
    format: list.format,
    introduction: list.introduction,
    continues: inheritance?.from ?? null,
    branch: branch ?? null,
    warnings: [...list.warnings, ...warnings],
    tasks: entries.filter(isShown).map((entry) => {
      const { id, title, needs, state: shown, runs, commit, summary } = describeTask(state, entry, 0);
      const { key = null, text } = entry.task;
      const isPlain = entry.phase === 'waiting' || (entry.phase === 'done' && entry.doneBecause === undefined);
      return { id, title, needs, state: shown, runs, commit, reason: isPlain ? null : summary, key, text };
    }),
  };
}

/** A list can be tried out where there is no repository yet, or no commit. */
async function planIfPossible(asked: NewBacklog, { tasks }: List, env: Environment): Promise<Plan> {
  const repository = await openRepositoryIfAny(asked.project, env);
  if (!repository || !(await findCommit(repository, 'HEAD'))) return { tasks, warnings: [], branch: asked.into };
  const request = inFolderOfChecks(asked, env);
  const { base } = readFiles(request, env).settings;
  return planNight(repository, { ...request, list: asked.list.name, tasks, base }, env);
}
