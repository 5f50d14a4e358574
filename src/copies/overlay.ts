// Changes to a trial's copy that no snapshot holds.

import { copyFileSync, rmSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { ifExists } from '../system/expected-errors.js';
import { isLink } from '../system/look-at.js';
import type { WrittenFile } from '../verify/written.js';
import { foldersAbove } from '../workspace/paths.js';

/** Puts the ignored files that the agent wrote back as they were. */
export function takeBack(copy: string, files: WrittenFile[]): void {
  for (const { path, original } of files) {
    if (leadsThroughLink(copy, path)) continue;
    rmSync(join(copy, path), { recursive: true, force: true });
    if (original !== null) ifExists(() => copyFileSync(original, join(copy, path)));
  }
}

/** Lays a folder's files over the copy. A link in their way is replaced, since it may lead out of the copy. */
export async function layOver(copy: string, folder: string): Promise<void> {
  function clearLink(_source: string, target: string): boolean {
    if (isLink(target)) rmSync(target);
    return true;
  }
  await cp(folder, copy, { recursive: true, force: true, dereference: true, filter: clearLink });
}

function leadsThroughLink(copy: string, path: string): boolean {
  return foldersAbove(path).some((folder) => isLink(join(copy, folder)));
}
