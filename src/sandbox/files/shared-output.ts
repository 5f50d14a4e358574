import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUpToRoot } from '../../config/nearest.js';
import { isSurelyGenerated } from '../../core/generated.js';
import { NOT_WRITABLE, tolerate } from '../../system/expected-errors.js';
import { entriesOf } from '../../system/look-at.js';

/** A package of a monorepo builds and caches in folders further up, such as the root's `node_modules` and `target`. */
export function prepareSharedOutput(workspace: string): string[] {
  const hasCargo = (folder: string): boolean => existsSync(join(folder, 'Cargo.toml'));
  return foldersUpToRoot(workspace)
    .slice(1)
    .flatMap((folder) => {
      const isCargos = hasCargo(workspace) && hasCargo(folder);
      if (isCargos) tolerate([...NOT_WRITABLE, 'EEXIST'], () => mkdirSync(join(folder, 'target')));
      return entriesOf(folder)
        .filter(
          (entry) => entry.isDirectory() && (isSurelyGenerated(entry.name) || (isCargos && entry.name === 'target')),
        )
        .map(({ name }) => join(folder, name));
    });
}
