// What the messages of a branch's commits say: which runs and tasks it has, and what has been taken back.
import { type GitOptions, gitText, rethrowUnlessNo } from '../../workspace/git.js';

export const TASK_TRAILER = 'Chaperone-Task';

/** `git merge --squash` indents the messages that it gathers. */
const TRAILER = /^[ \t]*(Chaperone-(?:Run|Task|Undo)): (\S+)[ \t\r]*$/gm;
const REVERT = /^[ \t]*This reverts commit ([0-9a-f]{7,64})(, reversing)?/gm;
const ABBREVIATED = 7;

export interface MergedRun {
  commit: string;
  /** The value of its task's trailer. */
  task?: string;
  isUndone?: boolean;
}

export interface History {
  runs: Map<string, MergedRun>;
  isReverted(commit: string): Promise<boolean>;
}

interface Message {
  commit: string;
  text: string;
}

export async function readHistory(repository: GitOptions, tip: string): Promise<History> {
  const search = '--grep=^[[:blank:]]*(Chaperone-(Run|Undo): |This reverts commit )';
  const args = ['rev-list', '--topo-order', '--extended-regexp', search, '--format=%x00%H%n%B', tip, '--'];
  const messages = (await gitText(args, repository))
    .split('\0')
    .slice(1)
    .map((text) => ({ commit: text.slice(0, text.indexOf('\n')), text }));
  let reverted: Promise<(commit: string) => boolean> | undefined;
  return {
    runs: readRuns(messages.toReversed()),
    async isReverted(commit) {
      reverted ??= readReverts(repository, messages);
      return (await reverted)(commit);
    },
  };
}

/** A task's trailer follows that of its run. */
function readRuns(oldestFirst: Message[]): Map<string, MergedRun> {
  const runs = new Map<string, MergedRun>();
  for (const { commit, text } of oldestFirst) {
    const undone: string[] = [];
    let run: MergedRun | undefined;
    for (const [, name, value = ''] of text.matchAll(TRAILER)) {
      if (name === 'Chaperone-Undo') undone.push(value);
      else if (name !== TASK_TRAILER) {
        run = { commit };
        runs.set(value, run);
      } else if (run) run.task ??= value;
    }
    // A squash may list its commits newest first.
    for (const each of undone.flatMap((runId) => runs.get(runId) ?? [])) each.isUndone = true;
  }
  return runs;
}

/** A revert that was reverted itself counts for nothing. That of a merge takes back all that the merge brought. */
async function readReverts(repository: GitOptions, newestFirst: Message[]): Promise<(commit: string) => boolean> {
  const names = new Set<string>();
  const isReverted = (commit: string): boolean =>
    Array.from({ length: commit.length - ABBREVIATED + 1 }, (_, more) => commit.slice(0, ABBREVIATED + more)).some(
      (name) => names.has(name),
    );
  for (const { commit, text } of newestFirst) {
    if (isReverted(commit)) continue;
    for (const [, name = '', isMerge] of text.matchAll(REVERT)) {
      names.add(name);
      if (isMerge) for (const brought of await listBrought(repository, name)) names.add(brought);
    }
  }
  return isReverted;
}

async function listBrought(repository: GitOptions, merge: string): Promise<string[]> {
  const parent = await gitText(['rev-parse', '--verify', '--quiet', `${merge}^1`], repository).catch(rethrowUnlessNo);
  return parent === undefined ? [] : (await gitText(['rev-list', `${parent}..${merge}`, '--'], repository)).split('\n');
}
