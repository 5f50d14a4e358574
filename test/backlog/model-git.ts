// A model of a backlog's branch in git, in which a commit knows whose change it holds.
import { expect } from 'vitest';
import { knownStart } from '../../src/backlog/schedule/branch.js';
import { type BacklogState, headOf } from '../../src/backlog/schedule/state.js';

export interface ModelCommit {
  id: string;
  parent?: string;
  /** A task's id, or the id that a person's commit first had. A base has none. */
  change?: string;
  runId?: string;
  isChecked?: boolean;
}

export function modelGit(base: string) {
  const commits = new Map<string, ModelCommit>([[base, { id: base, isChecked: true }]]);
  const history = (id: string): ModelCommit[] => (id ? [...history(commits.get(id).parent), commits.get(id)] : []);
  const has = (tip: string, id: string) => history(tip).some((commit) => commit.id === id);

  const git = {
    tip: base,
    get: (id: string) => commits.get(id),
    changes: (tip: string = git.tip) => history(tip).filter(({ change }) => change !== undefined),
    add(commit: Omit<ModelCommit, 'id'>) {
      const id = String(commits.size).padStart(8, '0');
      commits.set(id, { ...commit, id, change: commit.change === 'by hand' ? id : commit.change });
      return id;
    },
    /** A next night gives other ids to the tasks that have left the list. */
    rename(ids: Map<string, string>) {
      for (const commit of commits.values()) commit.change = ids.get(commit.change) ?? commit.change;
    },
    moveTo(id: string) {
      const changes = git.changes(id).map(({ change }) => change);
      expect(commits.get(id).isChecked, 'the branch moves only to a checked commit').toBe(true);
      expect(changes, 'no task is on the branch twice').toEqual([...new Set(changes)]);
      git.tip = id;
    },
    read(state: BacklogState) {
      const all = history(git.tip);
      const start = all.findIndex(({ id }) => id === knownStart(state));
      expect(start, 'the backlog knows where its branch starts').toBeGreaterThanOrEqual(0);
      const later = all.slice(start + 1).map(({ id }) => ({ commit: id, subject: 'A commit' }));
      return { type: 'branch_read', tip: git.tip, commits: later } as const;
    },
    isPublished(state: BacklogState) {
      const [from, to] = [knownStart(state), headOf(state)];
      return has(git.tip, to) && (has(to, from) || !has(git.tip, from));
    },
  };
  return git;
}
