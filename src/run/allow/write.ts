import { accessSync, chmodSync, constants, mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readFromDisk } from '../../config/files.js';
import { UsageError } from '../../core/errors.js';
import { claim, workspaceClaims } from '../../runs/claim.js';
import { replaceAtomically } from '../../system/atomic.js';
import { ifExists } from '../../system/expected-errors.js';
import type { Target } from './target.js';

/** Whenever this process dies, the file is the old one or the whole new one. A link to it, and its mode, stay. */
export function replacePolicyFile({ path, found }: Target, content: Buffer, state: string): void {
  const file = ifExists(() => realpathSync(path)) ?? path;
  const lock = claim(workspaceClaims(state, file), 'allow');
  if ('heldBy' in lock) throw new UsageError(`another command is writing ${path}. Try again.`);

  function writeDraft(draft: string): void {
    rmSync(draft, { force: true });
    writeFileSync(draft, content, { flag: 'wx', flush: true });
    if (found) chmodSync(draft, statSync(file).mode);
    if (Buffer.compare(readFromDisk(path) ?? Buffer.of(), found ?? Buffer.of()) !== 0) {
      throw new UsageError(`${path} has changed in the meantime, so nothing was written. Try again.`);
    }
  }

  try {
    if (found) accessSync(file, constants.W_OK);
    mkdirSync(dirname(file), { recursive: true });
    // The draft's name is always the same, so the next write clears away what a killed one left.
    replaceAtomically(file, writeDraft, join(dirname(file), `.${basename(file)}.new`));
  } finally {
    lock.release();
  }
}
