import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { holdsDependencies } from '../core/generated.js';
import { entriesOf } from '../system/look-at.js';
import { statsAt, toGitPath } from '../workspace/paths.js';

export interface Found {
  /** From the root of the walk. */
  path: string;
  isLink: boolean;
  /** It lies in a folder of installed packages. */
  isInstalled: boolean;
}

/** Whether a folder holds installed packages. A virtual environment can have any name. */
export function isDependencyFolder(folder: string): boolean {
  return holdsDependencies(basename(folder)) || existsSync(join(folder, 'pyvenv.cfg'));
}

/** Every file and link at or below these paths. No link is followed, and no `.git` is entered. */
export function* walk(root: string, paths: string[]): Generator<Found> {
  const folders: Omit<Found, 'isLink'>[] = [];
  for (const path of paths) {
    const stats = statsAt(root, toGitPath(path));
    if (stats?.isDirectory()) folders.push({ path, isInstalled: false });
    else if (stats?.isFile() || stats?.isSymbolicLink()) yield { path, isLink: !stats.isFile(), isInstalled: false };
  }
  for (let folder = folders.pop(); folder; folder = folders.pop()) {
    const isInstalled = folder.isInstalled || isDependencyFolder(join(root, folder.path));
    const prefix = folder.path === '.' ? '' : `${folder.path}/`;
    for (const entry of entriesOf(join(root, folder.path))) {
      const path = prefix + entry.name;
      if (entry.name === '.git') continue;
      if (entry.isDirectory()) folders.push({ path, isInstalled });
      else if (entry.isFile() || entry.isSymbolicLink()) yield { path, isLink: !entry.isFile(), isInstalled };
    }
  }
}
