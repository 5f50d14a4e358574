// How a request reaches a live coordinator, which alone writes the journal.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../system/atomic.js';
import { ifExists } from '../system/expected-errors.js';
import type { Asked } from './schedule/events.js';
import type { BacklogFolder } from './store.js';

const fileOf = ({ inbox }: BacklogFolder, requestId: string): string => join(inbox, `${requestId}.json`);

export function postRequest(folder: BacklogFolder, asked: Asked): void {
  mkdirSync(folder.inbox, { recursive: true, mode: 0o700 });
  writeAtomically(fileOf(folder, asked.requestId), JSON.stringify(asked));
}

export function withdrawRequest(folder: BacklogFolder, requestId: string): void {
  rmSync(fileOf(folder, requestId), { force: true });
}

/** Oldest first, since an id starts with its time. */
export function readInbox({ inbox }: BacklogFolder): Asked[] {
  const names = (ifExists(() => readdirSync(inbox)) ?? []).filter((name) => name.endsWith('.json')).sort();
  return names.flatMap((name) => ifExists(() => JSON.parse(readFileSync(join(inbox, name), 'utf8')) as Asked) ?? []);
}
