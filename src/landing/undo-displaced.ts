// The user's versions that an undo cannot put back in place, because the user may have written the file again since.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { RunFolder } from '../journal/folders.js';
import type { Authorship } from '../workspace/authorship/record.js';
import { readablePath } from '../workspace/paths.js';
import { readBlobs } from '../workspace/store/diff.js';
import type { Store } from '../workspace/store/store.js';
import { objectOf } from '../workspace/trees.js';

export const displacedIn = ({ dir }: RunFolder): string => join(dir, 'displaced');

/** These may be secrets, so `clean RUN` removes them with the other copies of ignored files. */
export const displacedIgnoredIn = (folder: RunFolder): string => join(displacedIn(folder), 'ignored');

/** Writes each into a folder of its own below `dir`, and says where. */
export async function saveDisplaced(dir: string, store: Store, displaced: Authorship['displaced']): Promise<string[]> {
  const contents = await readBlobs(
    store,
    displaced.map(({ entry }) => objectOf(entry)),
  );
  return displaced.map(({ path, entry }, at) => {
    const [name, content] = [readablePath(path), contents[at]];
    if (!content) throw new Error(`the store lacks the object ${objectOf(entry)}`);
    const folder = join(dir, objectOf(entry).slice(0, 12));
    const copy = join(folder, posix.basename(name));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(copy, content, { mode: 0o600 });
    return `Your earlier version of ${name} is in ${copy}`;
  });
}
