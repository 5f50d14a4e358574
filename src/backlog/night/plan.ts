// What `backlog run` has left to do of a list, and on which branch. Nothing is written here.
import { stateFolder } from '../../config/folders.js';
import type { Environment } from '../../core/layout.js';
import type { GitOptions } from '../../workspace/git.js';
import type { StoredBacklog } from '../query.js';
import type { Inheritance } from '../schedule/events.js';
import { inherit } from '../schedule/inherit.js';
import type { Task } from '../task.js';
import { findEarlierBacklog, listIdOf } from './same-list.js';
import { findInto, findStart } from './start.js';
import { refuseUnended } from './succession.js';
import { surveyNights } from './survey.js';

export interface NightRequest {
  project: string;
  startedIn?: string;
  list: string;
  tag?: string;
  tasks: Task[];
  into?: string;
  base?: string;
  again?: boolean;
}

export interface NightPlan {
  listId: string;
  tasks: Task[];
  /** Undefined where the backlog is to name a branch of its own. */
  branch?: string;
  isNewBranch: boolean;
  isBorrowed: boolean;
  base: string;
  baseBranch?: string;
  /** Undefined where nothing is remembered. */
  inheritance?: Inheritance;
  /** The backlog that this one continues. */
  earlier?: StoredBacklog;
  warnings: string[];
}

export async function planNight(repository: GitOptions, request: NightRequest, env: Environment): Promise<NightPlan> {
  const { into } = request;
  const listId = listIdOf(repository.cwd, request);
  const intoTip = await findInto(repository, into);
  const start = await findStart(repository, request.base);
  const fresh = { listId, branch: into, isNewBranch: !intoTip, isBorrowed: intoTip !== undefined };
  if (request.again) {
    return { ...fresh, tasks: request.tasks, base: (intoTip ?? start).commit, baseBranch: start.branch, warnings: [] };
  }
  const earlier = findEarlierBacklog(stateFolder(env), repository.cwd, request);
  if (earlier) refuseUnended(earlier.state);
  const question = { listId, start, into, intoTip, earlier: earlier?.state };
  const { findings, keptBranch, leavesBranch, warnings } = await surveyNights(repository, question);
  const { tasks, inheritance } = inherit(request.tasks, findings);
  const continued = leavesBranch ? undefined : earlier;
  const isBorrowed = earlier?.state.started.isBorrowed === true;
  return {
    ...fresh,
    ...(keptBranch !== undefined && { branch: keptBranch, isNewBranch: false, isBorrowed }),
    tasks,
    base: findings.base,
    baseBranch: findings.baseBranch,
    inheritance: earlier || inheritance.tasks.length > 0 ? { ...inheritance, from: continued?.folder.id } : undefined,
    earlier: continued,
    warnings,
  };
}
