import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes packages of random files, as an install would. */
export function fill(root: string, { folders, files, bytes }: { folders: number; files: number; bytes: number }): void {
  for (let folder = 0; folder < folders; folder++) {
    mkdirSync(join(root, `p${folder}/lib`), { recursive: true });
    for (let file = 0; file < files; file++) writeFileSync(join(root, `p${folder}/lib/${file}.js`), randomBytes(bytes));
  }
}
