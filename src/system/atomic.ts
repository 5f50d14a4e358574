import { randomBytes } from 'node:crypto';
import { copyFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';

/** A reader sees the old file or the whole new one. */
export function writeAtomically(path: string, content: string): void {
  replace(path, (draft) => writeFileSync(draft, content, { flag: 'wx' }));
}

export function copyAtomically(source: string, path: string): void {
  replace(path, (draft) => copyFileSync(source, draft));
}

function replace(path: string, write: (draft: string) => void): void {
  const draft = `${path}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    write(draft);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
