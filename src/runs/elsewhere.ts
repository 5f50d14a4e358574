// A run on a backlog's worker has a folder here, but no journal until it has ended and come back.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../core/text.js';
import type { RunFolder } from '../journal/folders.js';
import { writeAtomically } from '../system/atomic.js';
import { ifExists } from '../system/expected-errors.js';

export function markElsewhere({ dir }: RunFolder, worker: string): void {
  writeAtomically(join(dir, 'worker'), oneLine(worker));
}

/** The name of the worker that has the run's journal, unless that is here. */
export function workerOf({ dir, journal }: RunFolder): string | undefined {
  return existsSync(journal) ? undefined : ifExists(() => readFileSync(join(dir, 'worker'), 'utf8'));
}

export function describeUnreadable(folder: RunFolder): string {
  const worker = workerOf(folder);
  if (worker === undefined) return `run ${folder.id} has no readable journal`;
  return `run ${folder.id} is on the worker ${worker}, which has not sent its record. See \`chaperone backlog status\`.`;
}
