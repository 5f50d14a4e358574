// A sparse checkout keeps some tracked files off the disk. Their absence is no deletion, and a merge leaves them off.
import { type GitOptions, git, gitIfInRepository, gitText, rethrowUnlessNo } from './git.js';
import { type GitPath, pathList, pathsIn, statsAt } from './paths.js';
import { pathsOf, type TreeChange, updateIndex, withIndexOf, withScratchFolder, withWorkTree } from './trees.js';

/** Those of the changed paths that are absent from the disk, and that git does not expect there. */
export async function findLeftOut(repository: GitOptions, changes: TreeChange[]): Promise<Set<GitPath>> {
  const absent = changes.filter(({ path }) => statsAt(repository.cwd, path) === undefined);
  if (absent.length === 0) return new Set();
  const added = pathsOf(absent.filter(({ before }) => before === undefined));
  const [skipped, outside] = await Promise.all([listSkipped(repository), findOutsidePatterns(repository, added)]);
  return new Set([...pathsOf(absent).filter((path) => skipped.has(path)), ...outside]);
}

/** Like `updateIndex`. A new entry would lack the mark that tells git not to look for its file. */
export async function changeIndexSparsely(
  repository: GitOptions,
  changes: TreeChange[],
  leftOut: Set<GitPath>,
): Promise<void> {
  await updateIndex(repository, changes);
  await markLeftOut(repository, pathsOf(changes.filter(({ path, after }) => after !== undefined && leftOut.has(path))));
}

export async function markLeftOut(repository: GitOptions, paths: GitPath[]): Promise<void> {
  if (paths.length === 0) return;
  await git(['update-index', '--skip-worktree', '-z', '--stdin'], { ...repository, input: pathList(paths) });
}

/** Of these absent files, those that were deleted rather than left out. */
export async function findDeleted(repository: GitOptions, absent: GitPath[]): Promise<GitPath[]> {
  if (absent.length === 0) return [];
  const skipped = await listSkipped(repository);
  return absent.filter((path) => !skipped.has(path));
}

/** The paths that the index marks as not checked out. */
async function listSkipped(repository: GitOptions): Promise<Set<GitPath>> {
  const tagged = pathsIn(await gitIfInRepository(['ls-files', '-z', '-t', '--full-name'], repository));
  return new Set(tagged.filter((line) => line.startsWith('S ')).map((line) => line.slice('S '.length) as GitPath));
}

/** Before 2.41, git can only be asked by having it check empty files of these names out into a scratch folder. */
async function findOutsidePatterns(repository: GitOptions, paths: GitPath[]): Promise<GitPath[]> {
  if (paths.length === 0) return [];
  const isSparse = await gitText(['config', '--type=bool', 'core.sparseCheckout'], repository).catch(rethrowUnlessNo);
  if (isSparse !== 'true') return [];
  const [GIT_DIR, empty] = await Promise.all([
    gitText(['rev-parse', '--absolute-git-dir'], repository),
    gitText(['hash-object', '-w', '--stdin'], repository),
  ]);
  const tree = await withIndexOf(repository, undefined, async (indexed) => {
    await updateIndex(
      indexed,
      paths.map((path) => ({ path, before: undefined, after: `100644 ${empty}` })),
    );
    return gitText(['write-tree'], indexed);
  });
  return withScratchFolder((folder) =>
    withIndexOf(
      withWorkTree({ ...repository, env: { ...repository.env, GIT_DIR } }, folder),
      undefined,
      async (indexed) => {
        await git(['read-tree', '-m', '-u', tree], indexed);
        return paths.filter((path) => statsAt(folder, path) === undefined);
      },
    ),
  );
}
