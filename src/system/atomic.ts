import { randomBytes } from 'node:crypto';
import { copyFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';

/** A reader sees the old file or the whole new one. */
export function writeAtomically(path: string, content: string): void {
  replace(path, (draft) => writeFileSync(draft, content, { flag: 'wx' }));
}

export function copyAtomically(source: string, path: string): void {
  replace(path, (draft) => copyFileSync(source, draft));
}

/** For a file that another program writes. */
export async function replaceAtomically<Value>(path: string, write: (draft: string) => Promise<Value>): Promise<Value> {
  const draft = draftOf(path);
  try {
    const value = await write(draft);
    renameSync(draft, path);
    return value;
  } finally {
    rmSync(draft, { force: true });
  }
}

function draftOf(path: string): string {
  return `${path}.${randomBytes(4).toString('hex')}.tmp`;
}

function replace(path: string, write: (draft: string) => void): void {
  const draft = draftOf(path);
  try {
    write(draft);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
