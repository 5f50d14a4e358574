// What the agent did that no snapshot shows: the ignored files that it wrote, and the dependencies that it installed.

import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../system/atomic.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { sha256 } from '../system/hash.js';
import { readFields } from '../system/read-fields.js';
import { fieldsOf, git, gitSync } from '../workspace/git.js';
import type { Store } from '../workspace/store/store.js';
import { viewProject } from './toolchains/project.js';
import { TOOLCHAINS } from './toolchains/toolchains.js';
import { listWritten, type WrittenFile } from './written.js';

/** What other package managers rewrite with each install, beside the marks that the toolchains name. */
const OTHER_MARKS = ['node_modules/.bin', 'vendor/autoload.php', 'vendor/bundle', 'deps'];
const INSTALLERS = TOOLCHAINS.flatMap(({ installer }) => installer ?? []);

/** The folders in which something may be installed. */
const installFolders = new WeakMap<Store, string[]>();

export interface IgnoredWork {
  files: WrittenFile[];
  /** Changes when one of those files does. */
  digest: string;
}

/** The files that the agent wrote, that differ from what they were, and that the snapshot lacks. */
export async function findIgnoredWork(store: Store, tree: string): Promise<IgnoredWork> {
  const written = listWritten(store.folder);
  if (written.length === 0) return { files: [], digest: '' };
  const held = fieldsOf(await git(['ls-tree', '-r', '-t', '-z', '--name-only', tree], store));
  const inSnapshot = new Set(held);
  const changed = written.flatMap((file) => {
    const now = inSnapshot.has(store.prefix + file.path) ? undefined : digestOf(join(store.project, file.path));
    return now === undefined || (file.original !== null && now === digestOf(file.original)) ? [] : [{ file, now }];
  });
  return {
    files: changed.map(({ file }) => file),
    digest: changed.length === 0 ? '' : sha256(JSON.stringify(changed.map(({ now }) => now))),
  };
}

/** Undefined for what is not there. */
function digestOf(path: string): string | undefined {
  const stats = tolerate(OUT_OF_REACH, () => lstatSync(path));
  if (!stats) return undefined;
  const isSmall = stats.isFile() && stats.size < 32 * 1024 * 1024;
  return (
    (isSmall && tolerate(OUT_OF_REACH, () => sha256(readFileSync(path, 'latin1')))) || `${stats.size}:${stats.mtimeMs}`
  );
}

/** Call it when checks have ended, so that what they install is not taken for the agent's doing. */
export function noteInstalls(store: Store): void {
  writeInstalls(store, Number(readInstalls(store).count ?? 0), stampInstalls(store));
}

/** In how many of its turns the agent has installed dependencies. */
export function countInstalls(store: Store): number {
  const { count = 0, stamp } = readInstalls(store);
  const now = stampInstalls(store);
  const total = Number(count) + (stamp === undefined || stamp === now ? 0 : 1);
  writeInstalls(store, total, now);
  return total;
}

function writeInstalls(store: Store, count: number, stamp: string): void {
  writeAtomically(installsFile(store), JSON.stringify({ count, stamp }));
}

const installsFile = ({ folder }: Store): string => join(folder, 'installs.json');
const readInstalls = (store: Store): { count?: unknown; stamp?: unknown } => readFields(installsFile(store));

function stampInstalls(store: Store): string {
  const folders = installFolders.get(store) ?? listInstallFolders(store);
  installFolders.set(store, folders);
  const marks = folders.flatMap((folder) => {
    const known = tolerate(OUT_OF_REACH, () => INSTALLERS.flatMap(({ listMarks }) => listMarks(viewProject(folder))));
    return [...OTHER_MARKS, ...(known ?? [])].map((mark) => join(folder, mark));
  });
  return sha256(marks.flatMap((mark) => tolerate(OUT_OF_REACH, () => stampOf(mark)) ?? []).join());
}

function listInstallFolders(store: Store): string[] {
  const files = fieldsOf(gitSync(['ls-files', '-z', '--', '*.json', '*.toml', '*.txt', '*setup.py'], store));
  const manifests = files.filter((path) => INSTALLERS.some((installer) => installer.manifests.test(path)));
  return [...new Set([store.cwd, store.project, ...manifests.map((path) => join(store.cwd, path, '..'))])];
}

/** A copy keeps the original's times, so only the inode shows that a link to the original has replaced it. */
function stampOf(path: string): string {
  const { ino, mtimeMs } = lstatSync(path);
  return `${ino}:${mtimeMs}`;
}
