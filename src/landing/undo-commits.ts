// The part of an undo that concerns git: what the agent staged and committed in the user's checkout.

import type { Environment } from '../core/layout.js';
import { plural } from '../core/text.js';
import { currentBranch, findCommit, openRepositoryIfAny, swapBranch } from '../workspace/branches.js';
import { type GitOptions, git, gitText } from '../workspace/git.js';
import { refuseIfLocked } from '../workspace/git-locks.js';
import { pathOfListed, pathsIn } from '../workspace/paths.js';
import { changeIndexSparsely, findLeftOut, markLeftOut } from '../workspace/sparse.js';
import type { StoredChange } from '../workspace/store/stored-change.js';
import { importChange } from '../workspace/store/stored-change.js';
import { listTreeChanges, pathsOf, updateIndex } from '../workspace/trees.js';
import type { EndedRun } from './ended-run.js';
import type { Part } from './undo-ignored.js';

const NOTHING: Part = { files: [], notes: [] };

/** Call it before any file is changed, so that git cannot stop an undo halfway. */
export async function refuseIfGitIsLocked(run: EndedRun, env: Environment): Promise<void> {
  const repository = await openRepositoryIfAny(run.result.project, env);
  if (repository) await refuseIfLocked(repository, ['index', 'HEAD', `refs/heads/${await currentBranch(repository)}`]);
}

/** The run's commits come off the branch if they are its newest and have not been pushed. */
export async function undoCommits(run: EndedRun, change: StoredChange, env: Environment): Promise<Part> {
  const history = await readHistory(run, env);
  if (!history) return NOTHING;
  const { repository, head, range } = history;
  const count = plural(run.result.changes.commits.length, 'commit');
  const notes: string[] = [];
  if (range && head !== range.base) {
    const pushed = ['for-each-ref', '--count=1', `--contains=${range.first}`, 'refs/remotes'];
    const canMove = head === range.last && (await gitText(pushed, repository)) === '';
    const branch = canMove ? await moveHead(repository, head, range.base) : undefined;
    notes.push(
      branch
        ? `Took the run's ${count} off ${branch}, whose tip was ${head.slice(0, 12)}.`
        : `The run's ${count} stayed, being pushed or no longer the newest. What was put back is uncommitted.`,
    );
  }
  await unstage(repository, change);
  await leaveOutAgain(repository, change);
  return { files: [], notes };
}

/** Takes out of the index each file that is staged as the run left it. */
async function unstage(repository: GitOptions, change: StoredChange): Promise<void> {
  const index = await gitText(['write-tree'], repository);
  const written = new Set(pathsOf(change.changes));
  const staged = (await listTreeChanges(repository, index, 'HEAD')).filter(({ path }) => written.has(path));
  if (staged.length === 0) return;
  // The index has files in git's form, and the store as they lay on the disk.
  const stagedPaths = new Set(pathsOf(staged));
  const changes = change.changes.filter(({ path }) => stagedPaths.has(path));
  const asRunLeft = await importChange(repository, { ...change, changes }, index);
  const differing = new Set(pathsOf(await listTreeChanges(repository, index, asRunLeft)));
  await updateIndex(
    repository,
    staged.filter(({ path }) => !differing.has(path)),
  );
}

/** The run brought in files that a sparse checkout had left out. Git must not take their removal for a deletion. */
async function leaveOutAgain(repository: GitOptions, { store, changes }: StoredChange): Promise<void> {
  const { head, uncommitted } = store.record.repository ?? {};
  const deletedByUser = new Set(uncommitted);
  const added = pathsOf(changes.filter(({ path, before }) => before === undefined && !deletedByUser.has(path)));
  if (added.length === 0 || !head || !uncommitted || !(await findCommit(repository, head))) return;
  const [atStart, now] = await Promise.all([
    git(['ls-tree', '-r', '-z', head], repository),
    git(['ls-files', '-z'], repository),
  ]);
  const [wasTracked, isTracked] = [new Set(pathsIn(atStart).map(pathOfListed)), new Set(pathsIn(now))];
  await markLeftOut(
    repository,
    added.filter((path) => wasTracked.has(path) && isTracked.has(path)),
  );
}

export async function redoCommits(run: EndedRun, env: Environment): Promise<Part> {
  const history = await readHistory(run, env);
  if (!history?.range || history.head !== history.range.base) return NOTHING;
  const branch = await moveHead(history.repository, history.head, history.range.last);
  return branch ? { files: [], notes: [`Put the run's commits back on ${branch}.`] } : NOTHING;
}

interface History {
  repository: GitOptions;
  head: string;
  /** The run's commits, and the one before them. */
  range?: { base: string; first: string; last: string };
}

async function readHistory({ result }: EndedRun, env: Environment): Promise<History | undefined> {
  const repository = await openRepositoryIfAny(result.project, env);
  const head = repository && (await findCommit(repository, 'HEAD'));
  if (!repository || !head) return undefined;
  const [first, last] = [result.changes.commits[0]?.id, result.changes.commits.at(-1)?.id];
  const base = first && (await findCommit(repository, `${first}^`));
  return { repository, head, ...(base && first && last && { range: { base, first, last } }) };
}

/** The index follows, but for what has been staged since. Gives the branch, if it has moved. */
async function moveHead(repository: GitOptions, from: string, to: string): Promise<string | undefined> {
  const branch = await currentBranch(repository);
  if (branch === undefined) return undefined;
  const staged = await listTreeChanges(repository, from, await gitText(['write-tree'], repository));
  const kept = new Set(staged.map(({ path }) => path));
  const changes = (await listTreeChanges(repository, from, to)).filter(({ path }) => !kept.has(path));
  await changeIndexSparsely(repository, changes, await findLeftOut(repository, changes));
  return (await swapBranch(repository, { branch, from, to, reason: 'chaperone undo' })) ? branch : undefined;
}
