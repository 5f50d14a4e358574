// What `backlog run` has left to do of a list, and on which branch. Nothing is written here.
import { stateFolder } from '../../config/folders.js';
import type { Environment } from '../../core/layout.js';
import { listSome } from '../../report/phrases.js';
import type { GitOptions } from '../../workspace/git.js';
import { type FinishedByHand, findFinishedByHand } from '../finished-by-hand.js';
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
  /** The runs of that backlog which a person has finished since, for the tasks as they are named now. */
  finishedByHand: FinishedByHand[];
  warnings: string[];
}

export async function planNight(repository: GitOptions, request: NightRequest, env: Environment): Promise<NightPlan> {
  const { into } = request;
  const listId = listIdOf(repository.cwd, request);
  const intoTip = await findInto(repository, into);
  const start = await findStart(repository, request.base);
  const fresh = { listId, branch: into, isNewBranch: !intoTip, isBorrowed: intoTip !== undefined, finishedByHand: [] };
  if (request.again) {
    return { ...fresh, tasks: request.tasks, base: (intoTip ?? start).commit, baseBranch: start.branch, warnings: [] };
  }
  const earlier = findEarlierBacklog(stateFolder(env), repository.cwd, request);
  if (earlier) refuseUnended(earlier.state);
  const finishedByHand = earlier ? findFinishedByHand(earlier.state, stateFolder(env)) : [];
  const question = { listId, start, into, intoTip, earlier: earlier?.state, finishedByHand };
  const { findings, keptBranch, leavesBranch, warnings } = await surveyNights(repository, question);
  const { tasks, inheritance, ids, moved } = inherit(request.tasks, findings);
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
    finishedByHand: finishedByHand.flatMap(({ task, runId }) => {
      const id = ids.get(task);
      return continued && id !== undefined && !findings.reverted.has(task) ? { task: id, runId } : [];
    }),
    warnings: [...warnings, ...warnOfMoved(moved)],
  };
}

function warnOfMoved(ids: string[]): string[] {
  if (ids.length === 0) return [];
  const names = listSome(ids, 10, String).join(', ');
  return [`These tasks count as done, though they stood under another heading then: ${names}. Reword any that is new.`];
}
