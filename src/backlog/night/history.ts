// What the messages of a branch's commits say: which runs and tasks it has, and what has been taken back.
import { type Message, readMarkedMessages, readTrailers, TASK_TRAILER, UNDO_TRAILER } from '../../landing/trailers.js';
import { type GitOptions, gitText, rethrowUnlessNo } from '../../workspace/git.js';

const REVERT = /^[ \t]*This reverts commit ([0-9a-f]{7,64})(, reversing)?/gm;
const ABBREVIATED = 7;
const FULL = 40;

export interface MergedRun {
  commit: string;
  /** The value of its task's trailer. */
  task?: string;
  isUndone?: boolean;
}

export interface History {
  runs: Map<string, MergedRun>;
  /** Whether the work of that run, which `commit` brought, has been reverted. */
  isReverted(commit: string, runId: string): Promise<boolean>;
}

interface Reverts {
  hasCommit(commit: string): boolean;
  /** The runs that were reverted by the name which their commit had before a squash. */
  runs: Set<string>;
}

export async function readHistory(repository: GitOptions, tip: string): Promise<History> {
  const messages = await readMarkedMessages(repository, ['--topo-order', tip]);
  const runs = readRuns(messages.toReversed());
  let reading: Promise<Reverts> | undefined;
  return {
    runs,
    async isReverted(commit, runId) {
      reading ??= readReverts(repository, messages, runs);
      const reverts = await reading;
      return reverts.hasCommit(commit) || reverts.runs.has(runId);
    },
  };
}

/** A task's trailer follows that of its run. */
function readRuns(oldestFirst: Message[]): Map<string, MergedRun> {
  const runs = new Map<string, MergedRun>();
  for (const { commit, text } of oldestFirst) {
    const undone: string[] = [];
    let run: MergedRun | undefined;
    for (const { key, value } of readTrailers(text)) {
      if (key === UNDO_TRAILER) undone.push(value);
      else if (key !== TASK_TRAILER) {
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
async function readReverts(repository: GitOptions, newestFirst: Message[], merged: History['runs']): Promise<Reverts> {
  const [names, runs] = [new Set<string>(), new Set<string>()];
  const hasCommit = (commit: string): boolean =>
    Array.from({ length: commit.length - ABBREVIATED + 1 }, (_, more) => commit.slice(0, ABBREVIATED + more)).some(
      (name) => names.has(name),
    );
  const originals = await readOriginals(repository, newestFirst);
  for (const [at, { commit, text }] of newestFirst.entries()) {
    if (hasCommit(commit)) continue;
    for (const [, name = '', isMerge] of text.matchAll(REVERT)) {
      names.add(name);
      if (isMerge) for (const brought of await listBrought(repository, name)) names.add(brought);
      const original = originals.get(name);
      if (!original) continue;
      // A rebase keeps a message whole, and a squash at most its trailers.
      const soFar = newestFirst.slice(at);
      const copy = soFar.find((each) => each.text === original.text);
      if (copy) names.add(copy.commit);
      else
        for (const runId of readRuns([original]).keys())
          if (soFar.some((each) => each.commit === merged.get(runId)?.commit)) runs.add(runId);
    }
  }
  return { hasCommit, runs };
}

/** After a rebase or a squash, a revert names a commit that the branch no longer has. Git may still have it. */
async function readOriginals(repository: GitOptions, messages: Message[]): Promise<Map<string, Message>> {
  const own = new Set(messages.map(({ commit }) => commit));
  const names = messages
    .flatMap(({ text }) => [...text.matchAll(REVERT)].map(([, name = '']) => name))
    .filter((name) => name.length >= FULL && !own.has(name));
  if (names.length === 0) return new Map();
  // `--missing` keeps a partial clone from fetching them.
  const which = ['--no-walk', '--missing=allow-any', '--ignore-missing', '--stdin'];
  const found = await readMarkedMessages({ ...repository, input: `${names.join('\n')}\n` }, which);
  return new Map(found.map((message) => [message.commit, message]));
}

async function listBrought(repository: GitOptions, merge: string): Promise<string[]> {
  const parent = await gitText(['rev-parse', '--verify', '--quiet', `${merge}^1`], repository).catch(rethrowUnlessNo);
  return parent === undefined ? [] : (await gitText(['rev-list', `${parent}..${merge}`, '--'], repository)).split('\n');
}
