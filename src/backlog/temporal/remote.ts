// Code travels as one ref for each attempt. The coordinator puts the base there, and the worker replaces it by its work.
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/duration.js';
import { messageOf, UsageError } from '../../core/errors.js';
import type { Environment } from '../../core/layout.js';
import { createMask } from '../../core/mask.js';
import { oneLine } from '../../core/text.js';
import { newRunId } from '../../journal/folders.js';
import { findCommit, openRepository } from '../../workspace/branches.js';
import { FETCH } from '../../workspace/fetch.js';
import { GitError, type GitOptions, gitText } from '../../workspace/git.js';

const TRIES = 3;
const PUSH = ['push', '--quiet', '--no-follow-tags', '--recurse-submodules=no'];

export interface Remote {
  repository: GitOptions;
  /** The project's folder from the repository's root: empty, or ending in a slash. */
  prefix: string;
  /** Sets each ref to its commit. */
  put(commits: Record<string, string>): Promise<void>;
  /** Fails unless the ref is still at `from`, so a late worker cannot bring back a ref that was removed. */
  replace(ref: string, from: string, to: string): Promise<void>;
  /** Fails if the remote has no such ref. */
  expect(ref: string): Promise<void>;
  /** Brings a commit here by way of a ref, and writes no ref of this repository. */
  get(ref: string, commit: string): Promise<void>;
  /** Removes a ref, or all the refs under it. */
  remove(...refs: string[]): Promise<void>;
}

export function backlogRefs(backlogId: string): string {
  return `refs/chaperone/${backlogId}`;
}

/** `earlier` holds the work that did not land, for a worker that does not have its run. */
export function refsOf({ backlogId, runId }: { backlogId: string; runId: string }): { own: string; earlier: string } {
  const own = `${backlogRefs(backlogId)}/${runId}`;
  return { own, earlier: `${own}-earlier` };
}

export async function openRemote(project: string, name: string, env: Environment): Promise<Remote> {
  const repository = await openRepository(project, env);
  const mask = createMask(env);
  if (!(await gitText(['remote'], repository)).split('\n').includes(name)) {
    throw new UsageError(
      `${project} has no git remote named "${oneLine(mask(name))}". Code travels over one: add it, or name it with --remote.`,
    );
  }

  async function call(what: string, args: string[], refs: string[]): Promise<string> {
    for (let tried = 1; ; tried++) {
      try {
        return await gitText([...args, '--', name, ...refs], repository);
      } catch (error) {
        if (!(error instanceof GitError)) throw error;
        // Git's words may hold a password in the remote's address, so they are masked and are not kept as the cause.
        if (tried === TRIES) throw new UsageError(`cannot ${what} the git remote ${name}: ${mask(messageOf(error))}`);
        await sleep((tried * SECOND) / 4);
      }
    }
  }
  const push = async (flags: string[], refs: string[]): Promise<void> =>
    void (await call('push to', [...PUSH, ...flags], refs));

  return {
    repository,
    prefix: await gitText(['rev-parse', '--show-prefix'], { ...repository, cwd: project }),
    put: (commits) =>
      push(
        ['--force'],
        Object.entries(commits).map(([ref, commit]) => `${commit}:${ref}`),
      ),
    replace: (ref, from, to) => push([`--force-with-lease=${ref}:${from}`], [`${to}:${ref}`]),
    async expect(ref): Promise<void> {
      if (await call('read', ['ls-remote'], [ref])) return;
      throw new Error(`the git remote ${name} has no ${ref}. Is it the one that the coordinator pushes to?`);
    },
    async get(ref, commit): Promise<void> {
      if (await findCommit(repository, commit)) return;
      await call('fetch from', [...FETCH, '--refmap='], [ref]);
      if (!(await findCommit(repository, commit))) throw new Error(`${ref} on ${name} does not hold ${commit}`);
    },
    async remove(...refs): Promise<void> {
      const patterns = refs.flatMap((ref) => [ref, `${ref}/*`]);
      const found = (await call('read', ['ls-remote'], patterns)).match(/\trefs\/chaperone\/.+/g) ?? [];
      const removals = found.map((ref) => `:${ref.trim()}`);
      if (removals.length > 0) await push([], removals);
    },
  };
}

/** A dry run would not meet the remote's hooks and rules, so this pushes an empty commit, and removes it. */
export async function refuseUnwritable(remote: Remote): Promise<void> {
  const { repository } = remote;
  const tree = await gitText(['mktree'], { ...repository, input: '' });
  const author = ['-c', 'user.name=Chaperone', '-c', 'user.email=chaperone@localhost'];
  const commit = await gitText([...author, 'commit-tree', '--no-gpg-sign', '-m', 'Test a push', tree], repository);
  const ref = `${backlogRefs('test')}/${newRunId()}`;
  try {
    await remote.put({ [ref]: commit });
    await remote.remove(ref);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`${messageOf(error)}\nThis clone must be allowed to push and delete refs/chaperone/*.`, {
      cause: error,
    });
  }
}
