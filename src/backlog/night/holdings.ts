// Which of a list's tasks one commit holds, by all that git and the earlier backlog can tell.
import { findCommit } from '../../workspace/branches.js';
import { isAncestor } from '../../workspace/commits.js';
import { type GitOptions, gitText } from '../../workspace/git.js';
import type { FinishedByHand } from '../finished-by-hand.js';
import { locateByContent } from '../landed.js';
import { worksOnLine } from '../schedule/inherit.js';
import type { Holding } from '../schedule/past.js';
import { type BacklogState, headOf, type TaskState } from '../schedule/state.js';
import { type History, readHistory } from './history.js';

export type Sighting = Omit<Holding, 'branch'> & { isReverted: boolean };

export interface Holdings {
  /** By the id of the earlier backlog's task. */
  ofEarlier: Map<string, Sighting>;
  /** By the run, for work of this list that the earlier backlog knows nothing of. */
  named: Map<string, Sighting & { key: string }>;
  history: History;
}

/** What is looked for. */
export interface Sought {
  listId: string;
  earlier?: BacklogState;
  finishedByHand: FinishedByHand[];
}

export async function readHoldings(
  repository: GitOptions,
  tip: string,
  { listId, earlier, finishedByHand }: Sought,
): Promise<Holdings> {
  const history = await readHistory(repository, tip);
  const entries = earlier?.tasks.flat().filter(({ task }) => !task.isByHand) ?? [];
  const copies = new Map<string, string | undefined>();
  let byContent: Map<string, string> | undefined;

  async function sight(runId: string, commit: string | undefined): Promise<Sighting | undefined> {
    if (commit === undefined) return undefined;
    const run = history.runs.get(runId);
    const isReverted = run?.isUndone === true || (await history.isReverted(commit, runId));
    return { runId, commit, isNamed: run?.task !== undefined, isReverted };
  }

  async function find({ task, merged, held, runs }: TaskState): Promise<Sighting | undefined> {
    // A person may have merged the run of a task that the backlog gave up.
    const tried = [...runs, ...finishedByHand.filter((run) => run.task === task.id)];
    const runId = (merged ?? held ?? tried.findLast((run) => history.runs.has(run.runId)))?.runId;
    if (runId === undefined || !earlier) return undefined;
    if (history.runs.has(runId)) return sight(runId, history.runs.get(runId)?.commit);
    if (merged) {
      byContent ??= await locateLine(repository, earlier, tip);
      return sight(runId, byContent.get(task.id));
    }
    if (held && !copies.has(held.commit)) copies.set(held.commit, await findCopy(repository, held.commit, tip));
    return held && sight(runId, copies.get(held.commit));
  }

  const ofEarlier: Holdings['ofEarlier'] = new Map();
  for (const entry of entries) {
    const sighting = await find(entry);
    if (sighting) ofEarlier.set(entry.task.id, sighting);
  }
  const known = new Set(
    entries.flatMap(({ merged, held, runs }) => [merged ?? [], held ?? [], runs].flat().map(({ runId }) => runId)),
  );
  const named: Holdings['named'] = new Map();
  for (const [runId, { commit, task }] of history.runs) {
    const sighting = task?.startsWith(`${listId}.`) && !known.has(runId) && (await sight(runId, commit));
    if (task && sighting) named.set(runId, { ...sighting, key: task.slice(listId.length + 1) });
  }
  return { ofEarlier, named, history };
}

/** For each task on the line, the commit of `tip` that holds its change. */
async function locateLine(repository: GitOptions, state: BacklogState, tip: string): Promise<Map<string, string>> {
  // Git may have collected the commits of a deleted branch.
  if ((await findCommit(repository, headOf(state))) === undefined) return new Map();
  const works = worksOnLine(state);
  const commits = works.flatMap(({ commit }) => commit ?? []);
  const holders = await locateByContent(repository, state.base, commits, tip);
  // A task without a commit of its own is wherever the whole branch is.
  const whole = commits.length > 0 ? holders.get(headOf(state)) : await findCopy(repository, state.base, tip);
  // The sum of a task and its revert is found wherever the rest is.
  const own = whole !== undefined && whole !== headOf(state) ? await readHistory(repository, headOf(state)) : undefined;
  const located = new Map<string, string>();
  for (const { task, commit, runId } of works) {
    const holder = commit ? holders.get(commit) : whole;
    if (holder && !(commit && (await own?.isReverted(commit, runId)))) located.set(task, holder);
  }
  return located;
}

/** The commit itself if `tip` has it, or else `tip` if that has the same change, as after a rebase. */
async function findCopy(repository: GitOptions, commit: string, tip: string): Promise<string | undefined> {
  if ((await findCommit(repository, commit)) === undefined) return undefined;
  if (await isAncestor(repository, commit, tip)) return commit;
  const args = ['rev-list', '--cherry-mark', '--right-only', `${tip}...${commit}`, '--'];
  return (await gitText(args, repository)).split('\n').includes(`=${commit}`) ? tip : undefined;
}
