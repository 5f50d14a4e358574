// Where a store looks for the objects that it does not hold itself: the user's folders, and its hard links to those.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';

/** From the store's folder of objects. */
const PINNED = '../pinned';

const alternatesFile = (gitDir: string): string => join(gitDir, 'objects/info/alternates');

export const pinnedFolder = (gitDir: string): string => join(gitDir, 'objects', PINNED);

export function borrowObjects(gitDir: string, folders: string[]): void {
  mkdirSync(pinnedFolder(gitDir), { recursive: true });
  writeFileSync(alternatesFile(gitDir), [...folders, PINNED].map((folder) => `${folder}\n`).join(''));
}

export function listLenders({ gitDir }: { gitDir: string }): string[] {
  return readFileSync(alternatesFile(gitDir), 'utf8').split('\n').filter(isAbsolute);
}
