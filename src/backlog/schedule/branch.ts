// Compares the branch as git has it with the branch as the backlog knows it.
import { oneLine, shellQuote } from '../../core/text.js';
import type { BacklogEvent, CommitsByHand } from './events.js';
import { type BacklogState, headOf, idAt } from './state.js';
import { itemAt } from './table.js';

/** What the branch has beyond `knownStart`, oldest first. Null if that commit is no longer in its history. */
export interface BranchReading {
  tip: string;
  commits: { commit: string; subject: string }[] | null;
}

/** In a rebuild, all that the branch had at its start is accounted for. */
export function knownStart({ rebuild, base }: BacklogState): string {
  return rebuild?.from ?? base;
}

/** Finds the commits that a person added. Undefined if someone has rewritten the branch. */
export function compareBranch(
  state: BacklogState,
  { tip, commits }: BranchReading,
): Extract<BacklogEvent, { type: 'branch_read' }> | undefined {
  if (commits === null) return undefined;
  const owners = ownersOfCommits(state);
  const found = new Set(commits.map(({ commit }) => commit));
  if ([...owners.keys()].some((commit) => !found.has(commit))) return undefined;

  const byHand: CommitsByHand[] = [];
  const line = new Set<string>();
  let open: CommitsByHand | undefined;
  for (const { commit, subject } of commits) {
    const owner = owners.get(commit);
    if (owner) open = undefined;
    else if (open) open.commits.push(commit);
    else {
      open = { id: unusedId(state, commit), title: oneLine(subject, 200), commits: [commit] };
      byHand.push(open);
    }
    line.add(owner ?? open?.id ?? '');
  }
  if (state.rebuild) return { type: 'branch_read', tip, byHand };
  // A task whose change the branch held already has no commit, and goes last.
  for (const place of state.line) line.add(idAt(state, place));
  return { type: 'branch_read', tip, byHand, line: [...line] };
}

function ownersOfCommits({ rebuild, line, tasks }: BacklogState): Map<string, string> {
  const entries = rebuild ? [] : line.map((place) => itemAt(tasks, place));
  return new Map(
    entries.flatMap(({ task, merged, accepted }) =>
      merged?.commit && accepted ? accepted.commits.map((commit) => [commit, task.id] as const) : [],
    ),
  );
}

/** A person may put a commit back that was dropped before. */
function unusedId({ places }: BacklogState, commit: string): string {
  const id = commit.slice(0, 8);
  return places.has(id) ? `${id}-${places.size}` : id;
}

export function describeRewritten(state: BacklogState): string {
  const { branch } = state.started;
  const known = (state.rebuild?.from ?? headOf(state)).slice(0, 12);
  return `someone has rewritten ${branch}, so it no longer has the commits that the backlog checked. Go on with git alone, or save that work on another branch and put this one back with \`git branch --force ${shellQuote(branch)} ${known}\`.`;
}
