import { readFileSync, writeFileSync } from 'node:fs';
import { replaceAtomically } from '../system/atomic.js';
import { hideInBytes } from './occurrences.js';

/** A patch holds a binary file encoded, where a secret cannot be masked. */
const BINARY_CONTENT = /^GIT binary patch\n(?:(?!diff --git ).*\n)*/gm;

/** Takes these values out of a patch, and gives the warning if that changed it. */
export function hideInPatch(path: string, values: string[]): string[] {
  if (values.length === 0) return [];
  const patch = readFileSync(path, 'latin1');
  const hidden = hideInBytes(patch.replace(BINARY_CONTENT, 'Binary files differ\n'), values);
  if (hidden === patch) return [];
  replaceAtomically(path, (draft) => writeFileSync(draft, hidden, 'latin1'));
  return ['A changed file holds a secret, so the patch has it masked, lacks binary files, and may not apply.'];
}
