import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

// The source and the bundle lie at different depths, so the root is looked for.
function findRoot(dir: string): string {
  return existsSync(join(dir, 'package.json')) || dir === dirname(dir) ? dir : findRoot(dirname(dir));
}

const root = findRoot(dirname(fileURLToPath(import.meta.url)));

/** The path of a file that ships with Chaperone. */
export function packagePath(...segments: string[]): string {
  return join(root, ...segments);
}

interface Manifest {
  version: string;
  devDependencies: Record<string, string>;
}

export function readManifest(): Manifest {
  return JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as Manifest;
}
