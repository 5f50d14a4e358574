// Turns a project's recent commits into work that is yet to be done.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../src/core/errors.js';
import { isHarness } from '../../src/verify/harness/files.js';
import { TOOLCHAINS } from '../../src/verify/toolchains/toolchains.js';
import { fieldsOf, type GitOptions, git, gitText, rethrowUnlessNo } from '../../src/workspace/git.js';
import { isBreakable } from './breaking.js';

const SEARCHED_COMMITS = 200;
const MOST_FILES = 20;
const LARGEST_FILE = 200_000;
const NOT_THE_PRODUCT = /(^|\/)(docs?|website|examples?|scripts|bench\w*|\w+_(bench|tests?))\/|\.config\.\w+$/;
const LOCK_FILES = /(^|\/)(go\.sum|Cargo\.lock)$/;

/** A file's text before and after a commit. Undefined where it does not exist. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
}

export interface Replay {
  commit: string;
  subject: string;
  changes: FileChange[];
}

export interface History {
  /** A commit on top of HEAD that takes the replays back. So its manifests are still those that are installed. */
  base: string;
  /** Oldest first. Done in this order, they lead from the base to HEAD's tree. */
  replays: Replay[];
}

export function isSource(path: string): boolean {
  return isBreakable(path) && !isHarness(path) && !isHidden(path) && !NOT_THE_PRODUCT.test(path);
}

/** Writes only git objects, and an index in `scratch`. */
export async function takeBackCommits(repository: GitOptions, wanted: number, scratch: string): Promise<History> {
  const index = join(scratch, 'index');
  const staging = { ...repository, env: { ...repository.env, GIT_INDEX_FILE: index } };
  const listing = ['rev-list', '--first-parent', '--min-parents=1', `--max-count=${SEARCHED_COMMITS}`, 'HEAD'];
  const replays: Replay[] = [];
  let tree = await gitText(['rev-parse', 'HEAD^{tree}'], repository);
  for (const commit of (await gitText(listing, repository)).split('\n').filter(Boolean)) {
    const earlier = await treeWithout(commit, tree, staging);
    const changes = earlier === undefined ? undefined : await readChanges(earlier, tree, repository);
    if (earlier === undefined || !changes?.some(({ path }) => isSource(path))) continue;
    replays.unshift({ commit, subject: await gitText(['log', '-1', '--format=%s', commit], repository), changes });
    tree = earlier;
    if (replays.length === wanted) break;
  }
  rmSync(index, { force: true });
  if (replays.length === 0) throw new UsageError('none of its recent commits can be replayed');
  const message = 'Take back the commits that the field trial replays';
  return {
    base: await gitText(['commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', message, tree], repository),
    replays,
  };
}

/** Undefined if the commit changes no source, drops a dependency that the earlier code may need, or no longer comes off cleanly. */
async function treeWithout(commit: string, tree: string, staging: GitOptions): Promise<string | undefined> {
  const diff = ['--literal-pathspecs', 'diff-tree', '-r', '--no-renames', `${commit}^`, commit];
  // The default policy leaves the settings of CI and of hooks to a person.
  const changed = fieldsOf(await git([...diff, '--name-only', '-z'], staging)).filter((path) => !isHidden(path));
  const paths = changed.filter((path) => !isManifest(path));
  if (paths.length > MOST_FILES || !paths.some(isSource)) return undefined;
  const manifests = changed.filter((path) => isManifest(path) && !/lock|\.sum$/.test(path));
  if (manifests.length > 0 && dropsNames(await gitText([...diff, '--patch', '--', ...manifests], staging)))
    return undefined;
  const input = await git([...diff, '--patch', '--', ...paths], staging);
  await git(['read-tree', tree], staging);
  const applied = await git(['apply', '--cached', '--reverse', '-C1'], { ...staging, input }).catch(rethrowUnlessNo);
  return applied && gitText(['write-tree'], staging);
}

/** Undefined unless all are ordinary text files, which an agent's Write tool could make. */
async function readChanges(from: string, to: string, repository: GitOptions): Promise<FileChange[] | undefined> {
  const raw = await gitText(['diff-tree', '-r', '-z', '--no-renames', from, to], repository);
  const changes: FileChange[] = [];
  for (const [, oldMode, newMode, oldId = '', newId = '', path = ''] of raw.matchAll(
    /:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)/g,
  )) {
    const isPlain =
      oldMode === newMode ? newMode?.startsWith('100') : [oldMode, newMode].sort().join() === '000000,100644';
    if (!isPlain) return undefined;
    const read = async (id: string): Promise<string | undefined> =>
      /^0+$/.test(id) ? undefined : (await git(['cat-file', 'blob', id], repository)).toString();
    const [before, after] = [await read(oldId), await read(newId)];
    if (after !== undefined && (after.length > LARGEST_FILE || /[\0\r\uFFFD]/.test(after))) return undefined;
    changes.push({ path, before, after });
  }
  return changes;
}

/** Whether a patch takes a name out of a manifest, and does not only add names or change numbers. */
function dropsNames(patch: string): boolean {
  const namesIn = (lines: RegExp): string[] => (patch.match(lines) ?? []).join(' ').match(/[a-z][\w-]+/gi) ?? [];
  const added = namesIn(/^\+(?!\+\+ ).*/gm);
  return namesIn(/^-(?!-- ).*/gm).some((name) => !added.includes(name));
}

function isHidden(path: string): boolean {
  return /(^|\/)\./.test(path);
}

function isManifest(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return (
    LOCK_FILES.test(path) ||
    TOOLCHAINS.some(({ files, installer }) => files.includes(name) || installer?.manifests.test(path))
  );
}
