import { cpSync, existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { realFiles, realPath } from '../../shell/files.js';
import { NOT_WRITABLE, OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { entriesOf, isLink } from '../../system/look-at.js';
import { findRepositoryRoot } from '../../system/repository-root.js';
import { gitText, rethrowUnlessNo, rethrowUnlessOutsideRepository } from '../../workspace/git.js';
import type { MountSpec } from './mounts.js';

export interface Checkout {
  root: string;
  /** Holds this checkout's index and HEAD. */
  gitFolder: string;
  /** Holds the objects and the refs. It is the same folder, unless the checkout is a linked worktree. */
  commonFolder: string;
}

/** From these, git outside the sandbox learns which programs to run. */
const STEERING = ['config', 'config.worktree', 'hooks', 'commondir', 'gitdir'];

/** It rejects if git cannot read the repository, since its hooks and config would then go unguarded. */
export async function findCheckout(workspace: string): Promise<Checkout | undefined> {
  // A project outside any repository does not need git to be installed.
  if (findRepositoryRoot(workspace) === undefined) return undefined;
  const args = ['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir'];
  const answer = await gitText(args, { cwd: workspace }).catch(rethrowUnlessOutsideRepository);
  const [root, gitFolder, commonFolder] = answer?.split('\n') ?? [];
  if (!root || !gitFolder || !commonFolder) return undefined;
  const real = (path: string): string => realpathSync(resolve(workspace, path));
  // A repository around the project that ignores it is another project's.
  const isIgnored =
    root !== workspace &&
    (await gitText(['check-ignore', '.'], { cwd: workspace }).catch(rethrowUnlessNo)) !== undefined;
  return isIgnored ? undefined : { root, gitFolder: real(gitFolder), commonFolder: real(commonFolder) };
}

/** Commands may commit. They may not change what git runs, or the state of another checkout. */
export function repositorySpecs(checkout: Checkout): MountSpec[] {
  const { root, gitFolder, commonFolder } = checkout;
  tolerate([...NOT_WRITABLE, 'EEXIST'], () => mkdirSync(join(commonFolder, 'hooks')));
  const isLinked = gitFolder !== commonFolder;
  const ofOthers = ['worktrees', 'git-crypt', ...(isLinked ? ['HEAD', 'index'] : [])].map((name) =>
    join(commonFolder, name),
  );
  const pointer = realPath(realFiles, join(root, '.git')) === gitFolder ? [] : [join(root, '.git')];
  // Nothing can be mounted on a link, so what it leads to is guarded.
  const guarded = [...ofOthers, ...steeringPaths(checkout), ...pointer]
    .filter(existsSync)
    .map((path) => realpathSync(path));
  return [
    ...[commonFolder, gitFolder].map((path): MountSpec => ({ path, access: 'write' })),
    ...guarded.map((path): MountSpec => ({ path, access: 'read' })),
  ];
}

/** Installers such as lefthook and pre-commit write the folder of hooks. They get a copy, which git outside never sees. */
export function privateHooks({ commonFolder }: Checkout, own: string): MountSpec[] {
  const [path, source] = [join(commonFolder, 'hooks'), join(own, 'hooks')];
  if (isLink(path)) return [];
  const copied = tolerate(OUT_OF_REACH, (): MountSpec[] => {
    cpSync(path, source, { recursive: true, verbatimSymlinks: true });
    return [{ path, access: 'write', source }];
  });
  return copied ?? [];
}

/** What steers git outside, and no mount can guard: a file that is absent, and a link, which a command could replace. */
export function unguardedPaths(checkout: Checkout): string[] {
  const dotGit = join(checkout.root, '.git');
  const behindLink = isLink(dotGit) ? STEERING.map((name) => join(dotGit, name)) : [];
  return [join(checkout.commonFolder, 'commondir'), ...steeringPaths(checkout).filter(isLink), ...behindLink];
}

function steeringPaths({ gitFolder, commonFolder }: Checkout): string[] {
  return [...new Set([commonFolder, gitFolder])]
    .flatMap((folder) => [folder, ...submodulesIn(join(folder, 'modules'))])
    .flatMap((folder) => STEERING.map((name) => join(folder, name)));
}

/** A submodule's name may hold slashes, and it may have submodules of its own. */
function submodulesIn(folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name))
    .flatMap((path) =>
      existsSync(join(path, 'HEAD')) ? [path, ...submodulesIn(join(path, 'modules'))] : submodulesIn(path),
    );
}

/** The file of ignore rules that belongs to this clone alone. Git makes an empty one in most clones. */
export function ensureExcludeFile({ commonFolder }: Checkout): string {
  const path = join(commonFolder, 'info/exclude');
  tolerate([...NOT_WRITABLE, 'EEXIST'], () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '', { flag: 'wx' });
  });
  return realPath(realFiles, path);
}
