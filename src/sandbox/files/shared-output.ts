// A package of a monorepo builds and caches in folders further up. Installed packages there stay read-only.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUpToRoot } from '../../config/nearest.js';
import { kindOfName } from '../../core/generated.js';
import { NOT_WRITABLE, tolerate } from '../../system/expected-errors.js';
import { entriesOf, isLink } from '../../system/look-at.js';
import { fieldsOf, git, rethrowUnlessNo } from '../../workspace/git.js';

/** Where JavaScript's tools keep their caches, in the nearest `node_modules`. */
const AMONG_PACKAGES = ['.cache', '.vite', '.vite-temp'];

/** Makes those that tools would make, since commands cannot. It gives only what git ignores and holds nothing of. */
export async function prepareSharedOutput(workspace: string): Promise<string[]> {
  const candidates = foldersUpToRoot(workspace)
    .slice(1)
    .flatMap((folder) => outputIn(folder, workspace));
  if (candidates.length === 0) return [];
  const input = candidates.map((path) => `${path}/\0`).join('');
  const ignored = await git(['check-ignore', '-z', '--stdin'], { cwd: workspace, input }).catch(rethrowUnlessNo);
  const folders = ignored ? fieldsOf(ignored).map((path) => path.slice(0, -1)) : [];
  for (const folder of folders) tolerate([...NOT_WRITABLE, 'EEXIST'], () => mkdirSync(folder));
  return folders;
}

function outputIn(folder: string, workspace: string): string[] {
  const folders = entriesOf(folder)
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);
  const isCargos = [workspace, folder].every((each) => existsSync(join(each, 'Cargo.toml')));
  return [
    ...folders.filter((name) => kindOfName(name) === 'cache'),
    ...(folders.includes('node_modules') ? AMONG_PACKAGES.map((name) => join('node_modules', name)) : []),
    ...(isCargos ? ['target'] : []),
  ]
    .map((name) => join(folder, name))
    .filter((path) => !isLink(path));
}
