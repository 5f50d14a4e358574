// Reads a store of format 1, which kept what it knew in files beside its trees. Those files are left as they are.

import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import type { TakenBaseline } from '../../core/snapshots.js';
import { ifExists } from '../../system/expected-errors.js';
import { gitText, rethrowUnlessOutsideRepository } from '../git.js';
import type { GitPath } from '../paths.js';
import { pathsIn, readablePath } from '../paths.js';
import { updateIndex, withIndexOf } from '../trees.js';
import { listLenders } from './alternates.js';
import type { DataFile } from './data-files.js';
import { withoutPartlyIgnored } from './scan.js';
import type { Shadow, StoreLocation } from './shadow.js';
import { fromProjectPath, openShadow, withPrefix } from './shadow.js';
import type { DataChange, RepositoryAtStart, StoredData, StoreRecord } from './store.js';
import { STORE_FORMAT, writeRecord } from './store.js';
import { listFiltered } from './untrusted-entries.js';

/** `undone` is the folder in which an undo of that time kept the ignored files that it replaced. */
export async function upgradeStore(location: StoreLocation, baseline: TakenBaseline, undone: string): Promise<void> {
  const shadow = openShadow(location, baseline.prefix);
  const read = (name: string): Buffer | undefined => ifExists(() => readFileSync(join(location.folder, name)));
  const readJson = <Value>(name: string): Value | undefined => JSON.parse(String(read(name) ?? null)) ?? undefined;
  const readPaths = (name: string): GitPath[] => pathsIn(read(name) ?? Buffer.alloc(0));
  const tips = read('git/tips');
  if (tips === undefined) throw new UsageError(`the run's snapshots are gone: ${location.folder}`);

  // Only a store that borrowed had git convert its files. One that copied has no large file in a filter's form.
  const borrows = listLenders(shadow).length > 0;
  const marks = readJson<{ marks: StoreRecord['largeFiltered'] }>('git/filtered.json')?.marks;
  const noted = readJson<Omit<RepositoryAtStart, 'uncommitted'>>('repository.json');
  writeRecord(location.folder, {
    format: STORE_FORMAT,
    tips: tips.toString().split('\n').filter(Boolean),
    ownPaths: readPaths('git/own-paths').map(readablePath),
    ignored: withoutPartlyIgnored(readPaths('git/ignored')).map((path) => withPrefix(shadow, path)),
    converted: [],
    largeFiltered: marks ?? (borrows ? await markAllFiltered(shadow) : {}),
    repository: noted && { ...noted, uncommitted: undefined },
    data: noted && (await readData(shadow, readJson<DataFile[]>('ignored-data.json') ?? [], undone)),
    ...(borrows && { holdsConvertedFiles: true }),
  });
}

/** The first release kept no marks, so none of its files under a filter can be trusted. */
async function markAllFiltered(shadow: Shadow): Promise<StoreRecord['largeFiltered']> {
  if (!existsSync(shadow.project)) return {};
  const filtered = await listFiltered(shadow).catch(rethrowUnlessOutsideRepository);
  return Object.fromEntries((filtered ?? []).map((path) => [path, 'unknown']));
}

/** An upgraded store still has its copies as plain files too. */
export function removeOldCopies({ folder }: Shadow, undone: string, paths: string[]): void {
  for (const copies of [join(folder, 'ignored-data'), undone]) {
    for (const path of paths) ifExists(() => rmSync(join(copies, path)));
  }
}

async function readData(shadow: Shadow, listed: DataFile[], undone: string): Promise<StoredData> {
  const copies = join(shadow.folder, 'ignored-data');
  const files = listed.map((file) => ({
    ...file,
    mode: ifExists(() => lstatSync(join(copies, file.path)).mode & 0o777),
  }));
  const copied = files.filter(({ hasCopy }) => hasCopy).map(({ path }) => path);
  if (copied.length === 0) return { files };
  const tree = await importCopies(shadow, undefined, copies, copied);
  const replaced = copied.filter((path) => existsSync(join(undone, path)));
  if (replaced.length === 0) return { files, tree };
  const changes = replaced.map((path): DataChange => ({ path, status: 'changed' }));
  return { files, tree, atEnd: { tree: await importCopies(shadow, tree, undone, replaced), changes } };
}

/** `tree` with these files of `folder`, which stands for the project's folder. */
function importCopies(shadow: Shadow, tree: string | undefined, folder: string, paths: string[]): Promise<string> {
  return withIndexOf(shadow, tree, async (indexed) => {
    for (const path of paths) {
      const file = join(folder, path);
      const blob = await gitText(['hash-object', '-w', '--no-filters', '--', file], shadow);
      const after = `${lstatSync(file).mode & 0o100 ? '100755' : '100644'} ${blob}`;
      await updateIndex(indexed, [{ path: fromProjectPath(shadow, path), before: undefined, after }]);
    }
    return gitText(['write-tree', '--missing-ok'], indexed);
  });
}
