// The kernel removes a file's cover when a process outside renames another file over it. So a secret file that is
// replaced during a run is hidden in another way: its folder is shown without it.

import { readlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { entriesOf } from '../../system/look-at.js';
import type { MountSpec } from './mounts.js';

/** For each folder that holds one of the files, a spec with its other entries. Backups named after a file go with it. */
export function omitFiles(files: string[]): MountSpec[] {
  return [...new Set(files.map(dirname))].map((folder) => {
    const names = files.filter((file) => dirname(file) === folder).map((file) => basename(file));
    const entries = entriesOf(folder)
      .filter((entry) => !names.some((name) => entry.name.startsWith(name)))
      .map(({ name }) => join(folder, name))
      // An entry that is no link gives EINVAL.
      .map((path) => ({ path, linksTo: tolerate([...OUT_OF_REACH, 'EINVAL'], () => readlinkSync(path)) }));
    return { path: folder, access: 'read', entries };
  });
}
