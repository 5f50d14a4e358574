// The files that the agent's own calls name as written. No snapshot holds the ignored ones, so their old content is kept here.

import { appendFileSync, copyFileSync, existsSync, lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonLines } from '../journal/lines.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { sha256 } from '../system/hash.js';

const LARGEST_KEPT = 8 * 1024 * 1024;

export interface WrittenFile {
  /** From the project's root. */
  path: string;
  /** A copy of what it held before the agent first wrote it. Null where it did not exist, or `clean` has removed the copy. */
  original: string | null;
}

const folderIn = (store: string): string => join(store, 'written');

export function listWritten(store: string): WrittenFile[] {
  const lines = readJsonLines({ path: join(folderIn(store), 'index.jsonl'), offset: 0 });
  return [...lines].map(({ path, existed }) => {
    const original = join(folderIn(store), sha256(String(path)));
    return { path: String(path), original: existed && existsSync(original) ? original : null };
  });
}

/** Returns the function to call before the agent writes a file. */
export function watchWrites(project: string, store: string): (path: string) => void {
  let known: Set<string> | undefined;
  return (path) => {
    known ??= new Set(listWritten(store).map((file) => file.path));
    if (known.has(path)) return;
    const stats = tolerate(OUT_OF_REACH, () => lstatSync(join(project, path)));
    if (stats && !(stats.isFile() && stats.size <= LARGEST_KEPT)) return;
    known.add(path);
    // The agent cannot write a file that is out of reach either.
    tolerate(OUT_OF_REACH, () => {
      mkdirSync(folderIn(store), { recursive: true, mode: 0o700 });
      if (stats) copyFileSync(join(project, path), join(folderIn(store), sha256(path)));
      appendFileSync(
        join(folderIn(store), 'index.jsonl'),
        `${JSON.stringify({ path, existed: stats !== undefined })}\n`,
      );
    });
  };
}
