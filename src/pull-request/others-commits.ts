// Which commits of a remote branch a push would destroy, and that are not Chaperone's to replace.
import { findMerged } from '../landing/message.js';
import { findCommit } from '../workspace/branches.js';
import { isAncestor, patchIds } from '../workspace/commits.js';
import { type GitOptions, gitText } from '../workspace/git.js';

export interface Replacement {
  branch: string;
  commit: string;
  remoteTip: string;
  baseTip: string;
  /** What Chaperone pushed there last. */
  pushed: string | undefined;
}

export interface OthersCommit {
  commit: string;
  isMerge: boolean;
  /** Its author and its subject. */
  label: string;
}

/** Oldest first. A commit whose change the new branch has too, as after a cherry-pick, is not lost. */
export async function findOthersCommits(repository: GitOptions, replacement: Replacement): Promise<OthersCommit[]> {
  const { commit: tip, remoteTip, baseTip, pushed } = replacement;
  const form = ['--reverse', '--no-commit-header', '--format=%H %P%x00%an: %s'];
  const range = [remoteTip, `^${tip}`, `^${baseTip}`, ...(pushed ? [`^${pushed}`] : []), '--'];
  const lines = (await gitText(['rev-list', ...form, ...range], repository)).split('\n').filter(Boolean);
  if (lines.length === 0) return [];
  const own = await findOwnWork(repository, replacement);
  const ours = await gitText(['rev-list', tip, `^${remoteTip}`, '--'], repository);
  const keptChanges = new Set((await patchIds(repository, ours.split('\n'))).values());
  const changes = await patchIds(
    repository,
    lines.map((line) => line.split(/[ \0]/, 1).join('')),
  );
  const lost: OthersCommit[] = [];
  for (const line of lines) {
    const [ids = '', label = ''] = line.split('\0');
    const [commit = '', , side] = ids.split(' ');
    const isKept = side && (await isAncestor(repository, side, tip)) && (await addsNothing(repository, commit));
    if (!own.has(commit) && !isKept && !keptChanges.has(changes.get(commit) ?? ''))
      lost.push({ commit, isMerge: side !== undefined, label });
  }
  return lost;
}

/** The tasks' commits that the local branch has had. The user may have pushed those by hand. */
async function findOwnWork(repository: GitOptions, { branch, remoteTip, baseTip }: Replacement): Promise<Set<string>> {
  const ref = `refs/heads/${branch}`;
  if (!(await findCommit(repository, ref))) return new Set();
  const earlierTips = await gitText(['rev-list', '--walk-reflogs', ref, '--'], repository);
  const input = `${earlierTips}\n^${baseTip}\n`.trimStart();
  const hadLocally = new Set((await gitText(['rev-list', '--stdin'], { ...repository, input })).split('\n'));
  const ofTasks = (await findMerged(repository, `${baseTip}..${remoteTip}`)).values();
  return new Set([...ofTasks].filter((commit) => hadLocally.has(commit)));
}

/** True of a merge in which nobody resolved anything, as that of GitHub's "Update branch". */
async function addsNothing(repository: GitOptions, merge: string): Promise<boolean> {
  return !/^(@@@|Binary)/m.test(await gitText(['diff-tree', '--cc', '--no-textconv', merge], repository));
}
