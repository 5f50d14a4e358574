// What the agent did that no snapshot shows: the ignored files that it wrote, and the dependencies that it installed.

import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../system/atomic.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { sha256 } from '../system/hash.js';
import { readFields } from '../system/read-fields.js';
import { fieldsOf, git } from '../workspace/git.js';
import type { Store } from '../workspace/store/store.js';
import { listWritten, type WrittenFile } from './written.js';

/** What package managers rewrite with each install. */
const INSTALL_MARKS = [
  'node_modules/.package-lock.json',
  'node_modules/.modules.yaml',
  'node_modules/.yarn-integrity',
  'node_modules/.yarn-state.yml',
  'node_modules/.bin',
  '.pnp.cjs',
  'vendor/autoload.php',
  'vendor/bundle',
  'deps',
];
const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv'];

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
export function noteInstalls(store: Store, count = Number(readInstalls(store).count ?? 0)): void {
  writeAtomically(installsFile(store), JSON.stringify({ count, stamp: stampInstalls(store.project) }));
}

/** In how many of its turns the agent has installed dependencies. */
export function countInstalls(store: Store): number {
  const { count = 0, stamp } = readInstalls(store);
  const total = Number(count) + (stamp === undefined || stamp === stampInstalls(store.project) ? 0 : 1);
  noteInstalls(store, total);
  return total;
}

const installsFile = ({ folder }: Store): string => join(folder, 'installs.json');
const readInstalls = (store: Store): { count?: unknown; stamp?: unknown } => readFields(installsFile(store));

function stampInstalls(project: string): string {
  const packages = VIRTUAL_ENVIRONMENTS.flatMap((folder) =>
    (tolerate(OUT_OF_REACH, () => readdirSync(join(project, folder, 'lib'))) ?? []).map(
      (python) => `${folder}/lib/${python}/site-packages`,
    ),
  );
  return [...INSTALL_MARKS, ...packages]
    .map((path) => tolerate(OUT_OF_REACH, () => stampOf(join(project, path))))
    .join();
}

/** A copy keeps the original's times, so only the inode shows that a link to the original has replaced it. */
function stampOf(path: string): string {
  const { ino, mtimeMs } = lstatSync(path);
  return `${ino}:${mtimeMs}`;
}
