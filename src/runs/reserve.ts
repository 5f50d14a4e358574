import { rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../core/errors.js';
import type { RunFolder } from '../journal/folders.js';
import { bestEffort } from '../system/best-effort.js';
import { OUT_OF_SPACE } from '../system/expected-errors.js';

const FOR_VERDICT_AND_REPORTS = 512 * 1024;
const FOR_LAST_EVENT = 128 * 1024;

const reserveOf = (folder: RunFolder): string => join(folder.dir, 'reserve');

/** Sets disk space aside. It is given back when the disk fills, so that the verdict can still be written. */
export function makeReserve(folder: RunFolder): void {
  try {
    writeFileSync(reserveOf(folder), Buffer.alloc(FOR_VERDICT_AND_REPORTS + FOR_LAST_EVENT));
  } catch (error) {
    if (!OUT_OF_SPACE.includes(codeOf(error) ?? '')) throw error;
    // The run can do without it, and a half-written one would only fill the disk.
    dropReserve(folder);
  }
}

/** Keeps only the room for the event that closes the journal, since the disk may fill while the reports are written. */
export function shrinkReserve(folder: RunFolder): void {
  bestEffort(() => truncateSync(reserveOf(folder), FOR_LAST_EVENT));
}

export function dropReserve(folder: RunFolder): void {
  bestEffort(() => rmSync(reserveOf(folder)));
}
