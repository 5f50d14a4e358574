// What the checks wrote into the project. It stays on the disk, and is left out of every snapshot until it is written again.

import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../system/atomic.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { readFields } from '../../system/read-fields.js';
import type { GitPath } from '../paths.js';
import { fileAt } from '../paths.js';
import type { TreeChange } from '../trees.js';
import { reversed } from '../trees.js';
import type { Shadow } from './shadow.js';

interface Ledger {
  /** The tree on which checks have been started, until what they wrote has been noted. */
  checking?: string;
  /** For each file: what the checks changed, and how it lay on the disk after them. */
  files: Record<string, TreeChange & { stamp: string }>;
}

const ledgerFile = ({ gitDir }: Shadow): string => join(gitDir, 'byproducts.json');

export function readLedger(shadow: Shadow): Ledger {
  return { files: {}, ...readFields(ledgerFile(shadow)) };
}

/** It is on the disk, so that the reaper can finish the job if the supervisor dies during the checks. */
export function noteChecksStarted(shadow: Shadow, tree: string): void {
  writeAtomically(ledgerFile(shadow), JSON.stringify({ ...readLedger(shadow), checking: tree }));
}

export function noteByproducts(shadow: Shadow, changes: TreeChange[]): void {
  const written = changes.map((change) => [change.path, { ...change, stamp: stampOf(shadow, change.path) }]);
  const files = { ...readLedger(shadow).files, ...Object.fromEntries(written) };
  writeAtomically(ledgerFile(shadow), JSON.stringify({ files }));
}

/** The changes that take back each file which is still as a check left it. */
export function undoByproducts(shadow: Shadow): TreeChange[] {
  return reversed(Object.values(readLedger(shadow).files).filter(({ path, stamp }) => stampOf(shadow, path) === stamp));
}

/** The stamp does not look at the content, because an agent that writes the same bytes again has made the file its own work. */
function stampOf(shadow: Shadow, path: GitPath): string {
  const stats = tolerate(OUT_OF_REACH, () => lstatSync(fileAt(shadow.cwd, path), { bigint: true }));
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeNs}` : 'absent';
}
