// Runs `pre-commit` and `commit-msg` for a commit that is about to be made, as `git commit` would.

import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckResult } from '../../core/result.js';
import { shellQuote } from '../../core/text.js';
import { ifExists } from '../../system/expected-errors.js';
import { type GitOptions, git, gitText } from '../../workspace/git.js';
import { scratchCommit } from '../../workspace/merge-trees.js';
import { pathsIn } from '../../workspace/paths.js';
import { addToIndex, editTree, listTreeChanges, pathsOf } from '../../workspace/trees.js';
import { type Checker, createChecker } from '../checker.js';
import { withWorktreeAt } from '../in-worktree.js';
import { withChecker } from '../outside-run.js';
import type { CheckHost, CheckTerms } from '../terms.js';
import { refuseAddedSecrets } from './added-secrets.js';
import { withHooksOfBase } from './as-at-base.js';
import { HookCannotRun, whyItCannotRun } from './cannot-run.js';
import type { HookName, Hooks } from './find.js';
import { importTree, makeOwnRepository, type OwnRepository } from './own-repository.js';

/** A commit that is yet to be made. */
export interface Draft {
  parent: string;
  tree: string;
  message: string;
}

export interface Refusal {
  /** A hook, or the setup that had to come first. */
  refusedBy: HookName | 'setup';
  failure: CheckResult;
}

export interface HookedCommit {
  repository: GitOptions;
  hooks: Hooks;
  terms: CheckTerms;
  /** The branch that the hooks find checked out. */
  branch: string;
  draft: Draft;
}

interface Site extends HookedCommit {
  own: OwnRepository;
  checker: Checker;
}

const MESSAGE_FILE = 'COMMIT_EDITMSG';

/** Gives the draft as the hooks have left it. Throws `HookCannotRun` if one of them cannot run. */
export async function runHooks(commit: HookedCommit, host: CheckHost): Promise<Draft | Refusal> {
  const { repository, hooks, terms, branch, draft } = commit;
  host.onProgress?.(`Running the project's hooks: ${hooks.names.join(', ')}`);
  const shown = await withHooksOfBase(repository, hooks, draft.tree);
  const checked = { repository, terms, commit: await scratchCommit(repository, shown, draft.parent) };
  return withWorktreeAt(checked, host, async (place) => {
    const own = await makeOwnRepository({ repository, hooks, copy: place.worktree, branch, parent: draft.parent });
    const left = await withChecker(opening(terms, own), place, host, (checker) =>
      runInOrder({ ...commit, own, checker, draft: { ...draft, tree: shown } }, host),
    );
    if ('failure' in left) return left;
    await importTree(repository, own, left.tree, shown);
    // What the hooks did to the base's version of a file says nothing about the work's.
    const replaced = new Set(pathsOf(await listTreeChanges(repository, draft.tree, shown)));
    const edits = (await listTreeChanges(repository, shown, left.tree)).filter(({ path }) => !replaced.has(path));
    const tree = await editTree(repository, draft.tree, edits);
    await refuseAddedSecrets({ repository, terms, from: draft.tree, to: tree }, host);
    return { ...left, tree };
  });
}

function opening(terms: CheckTerms, { reads, writes }: OwnRepository): CheckTerms {
  const { allowRead = [], allowWrite = [] } = terms.settings;
  const opened = { allowRead: [...allowRead, ...reads], allowWrite: [...allowWrite, ...writes] };
  return { ...terms, settings: { ...terms.settings, ...opened } };
}

async function runInOrder(site: Site, host: CheckHost): Promise<Draft | Refusal> {
  const { hooks, own, checker, draft } = site;
  const setup = await checker.setUp();
  if (setup && setup.status !== 'passed') return { refusedBy: 'setup', failure: setup };

  let refusal = hooks.names.includes('pre-commit') ? await runHook(site, 'pre-commit') : undefined;
  if (refusal && (await stageFixes(site))) {
    host.onProgress?.('The pre-commit hook has rewritten files, so they are staged and it runs again');
    refusal = await runHook(site, 'pre-commit');
  }
  if (refusal) return orCannotRun(refusal, site, host);
  const tree = await gitText(['write-tree'], own.outside);
  if (!hooks.names.includes('commit-msg')) return { ...draft, tree };

  const file = join(own.gitFolder, MESSAGE_FILE);
  // A hook may have left a link here, which must be neither written nor read outside the sandbox.
  rmSync(file, { force: true, recursive: true });
  writeFileSync(file, draft.message, { flag: 'wx' });
  refusal = await runHook(site, 'commit-msg', `.git/${MESSAGE_FILE}`);
  if (refusal) return orCannotRun(refusal, site, host);
  const input = ifExists(() => lstatSync(file))?.isFile() ? readFileSync(file) : '';
  return { ...draft, tree, message: (await git(['stripspace'], { ...site.repository, input })).toString() };
}

/** Undefined if the hook passes. It runs as a check does, so what it leaves running is ended. */
async function runHook({ own, checker }: Site, name: HookName, ...args: string[]): Promise<Refusal | undefined> {
  const line = [
    `cd ${shellQuote(own.outside.cwd)}`,
    'unset GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY',
    'export GIT_INDEX_FILE=.git/index GIT_EDITOR=: GIT_PREFIX= PATH="$PATH:$(git --exec-path)"',
    [join(own.hooksFolder, name), ...args].map(shellQuote).join(' '),
  ].join(' && ');
  const [run] = await createChecker({ ...checker.terms, checks: [line] }, checker.site).check();
  if (!run || run.result.status === 'passed') return undefined;
  return { refusedBy: name, failure: { ...run.result, command: `${name} hook` } };
}

/** A hook that mends files fails, so that a person stages them and commits again. False if it has mended none. */
async function stageFixes({ repository, own, draft, checker }: Site): Promise<boolean> {
  if (checker.site.signal.aborted) return false;
  const ofWork = new Set(pathsOf(await listTreeChanges(repository, draft.parent, draft.tree)));
  const touched = pathsIn(await git(['diff-files', '-z', '--name-only', '--ignore-submodules'], own.outside));
  await addToIndex(
    own.outside,
    touched.filter((path) => ofWork.has(path)),
  );
  return (await gitText(['write-tree'], own.outside)) !== draft.tree;
}

async function orCannotRun(refusal: Refusal, { repository, draft, checker }: Site, host: CheckHost): Promise<Refusal> {
  host.signal?.throwIfAborted();
  const { failure } = refusal;
  const cure = 'skip the hooks with --no-hooks';
  if (checker.site.signal.aborted) {
    throw new HookCannotRun(
      `the ${failure.command} did not end within the run's --timeout. Make it faster, or ${cure}.`,
    );
  }
  const patch = await gitText(['diff-tree', '-r', '-U0', '--no-textconv', draft.parent, draft.tree], repository);
  const cause = whyItCannotRun(failure, patch);
  if (cause === undefined) return refusal;
  const where = checker.site.sandbox ? ' in the sandbox' : '';
  throw new HookCannotRun(`the ${failure.command} cannot run${where}: ${cause} Mend that, or ${cure}.`);
}
