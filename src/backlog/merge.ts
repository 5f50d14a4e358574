// The merge queue's work in git. It is `land`, the code of `chaperone merge`.
import { checkOnEach } from '../checker/check-commit.js';
import type { CheckHost, CheckTerms } from '../checker/terms.js';
import type { CheckResult } from '../core/result.js';
import { keepEnd } from '../core/text.js';
import { runFolder } from '../journal/folders.js';
import { readView } from '../journal/read.js';
import { commitHooks } from '../landing/hooks.js';
import { type Landed, land, landOnCommit, type WorkCommit } from '../landing/land.js';
import { findMerged } from '../landing/message.js';
import { isAncestor } from '../workspace/commits.js';
import type { GitOptions } from '../workspace/git.js';
import { inTheWay, keepCommit, withCheckoutOf, withTries } from './branch.js';
import { listOthers } from './others.js';
import type { MergedWork } from './schedule/events.js';
import { type BacklogState, headOf, taskOf } from './schedule/state.js';
import type { Observation } from './schedule/step.js';

/** A task has one. Only a person's commits come as several. */
export interface Work extends WorkCommit {
  task: string;
  runId: string;
  terms: CheckTerms;
}

/** Lands all the works or none: on the branch, or at the end of the rebuild if there is one. */
export function mergeWorks(
  repository: GitOptions,
  state: BacklogState,
  works: Work[],
  host: CheckHost,
): Promise<Observation> {
  return withTries(repository, state, host, () => mergeOnce(repository, state, works, host));
}

async function mergeOnce(
  repository: GitOptions,
  state: BacklogState,
  works: Work[],
  host: CheckHost,
): Promise<Observation> {
  const { branch } = state.started;
  // A try that seemed to fail may have moved the branch all the same.
  const before = await mergedRuns(repository, state);
  const fresh: Work[] = [];
  for (const work of works) {
    const isInBase = work.hasLanded && (await isAncestor(repository, work.commit, state.base));
    if (!before.has(work.runId) && !isInBase) fresh.push(work);
  }
  const check = (commit: string): Promise<CheckResult[]> =>
    checkOnEach(
      { repository, commit },
      works.map(({ terms }) => terms),
      host,
    );
  const hooks = commitHooks({ repository, base: state.base, branch, works }, host);
  const stacking = { repository, works: fresh, check, hooks };
  const landed = state.rebuild
    ? await landOnCommit(headOf(state), stacking)
    : await withCheckoutOf(repository, state, host, (checkout) =>
        land({ ...stacking, branch, repository: checkout ?? repository, inCheckout: checkout !== undefined }),
      );
  if (landed.outcome === 'in_the_way') throw inTheWay(branch, landed.files);
  if (landed.outcome !== 'landed') return setbackOf(repository, state, landed, works);

  const known = landed.commits.includes(null) ? await mergedRuns(repository, state) : before;
  const commitOf = (work: Work): string | null => landed.commits[fresh.indexOf(work)] ?? known.get(work.runId) ?? null;
  const last = works.map(commitOf).findLast(Boolean);
  const unheld = works.filter((work) => commitOf(work) === null).map(({ commit }) => commit);
  for (const commit of state.rebuild && last ? [...unheld, last] : unheld) await keepCommit(repository, commit);
  const merged = [...new Map(works.map(({ task, runId }) => [task, runId]))].map(([task, runId]): MergedWork => {
    const commits = works.flatMap((work) => (work.task === task && commitOf(work)) || []);
    const commit = commits.at(-1) ?? null;
    return { task, runId, commit, isChecked: commit === last, ...(commits.length > 1 && { commits }) };
  });
  return { type: 'landed', works: merged };
}

async function setbackOf(
  repository: GitOptions,
  state: BacklogState,
  landed: Extract<Landed, { tip: string }>,
  [work]: Work[],
): Promise<Observation> {
  const conflicts = landed.outcome === 'conflict' ? landed.files.slice(0, 100) : [];
  const failures = landed.outcome === 'checks_failed' ? landed.failures : [];
  const others = work ? await listOthers(repository, state, { work: work.commit, tip: landed.tip, conflicts }) : [];
  const tails = failures.map((failure) => ({ ...failure, outputTail: keepEnd(failure.outputTail, 4000) }));
  return { type: 'not_landed', setback: { conflicts, failures: tails, others } };
}

/** The commits that the backlog has added to its branch, or to the rebuild that will replace it. */
function rangeOf(state: BacklogState): string {
  return `${state.base}..${state.rebuild ? headOf(state) : `refs/heads/${state.started.branch}`}`;
}

/** The commits among which a task's work has landed. They hold it even while a drop or an update rebuilds the branch. */
export function rangeOfTask(state: BacklogState, task: string): string {
  const { accepted, held } = taskOf(state, task);
  if (accepted?.hasLanded) return `${state.base}..${accepted.commits.at(-1)}`;
  return (!accepted && held?.commit) || rangeOf(state);
}

function mergedRuns(repository: GitOptions, state: BacklogState): Promise<Map<string, string>> {
  return findMerged(repository, rangeOf(state));
}

/** What is on the branch and not in the journal: merged just before a crash, or by a person who resumed a task's run. */
export async function findUnrecorded(
  repository: GitOptions,
  state: BacklogState,
  stateFolder: string,
): Promise<MergedWork[]> {
  const entries = state.tasks.flat();
  const taskOfRun = new Map(entries.flatMap(({ task, runs }) => runs.map(({ runId }) => [runId, task.id])));
  const onBranch = entries.filter(({ merged }) => merged);
  const recordedTasks = new Set(onBranch.map(({ task }) => task.id));
  const recordedCommits = new Set(onBranch.flatMap(({ accepted }) => accepted?.commits ?? []));
  function ownerOf(runId: string | null | undefined): string | undefined {
    if (!runId) return undefined;
    return taskOfRun.get(runId) ?? ownerOf(readView(runFolder(stateFolder, runId))?.started.resumedFrom);
  }
  return [...(await mergedRuns(repository, state))].flatMap(([runId, commit]) => {
    const task = recordedCommits.has(commit) ? undefined : ownerOf(runId);
    return task === undefined || recordedTasks.has(task) ? [] : [{ task, runId, commit }];
  });
}
