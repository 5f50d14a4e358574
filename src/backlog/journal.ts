import { closeSync, fsyncSync, openSync } from 'node:fs';
import { appendToJournal } from '../journal/write.js';
import { replaceAtomically } from '../system/atomic.js';
import type { Stamped } from './schedule/events.js';
import type { BacklogFolder } from './store.js';

/**
 * Returns once the events are written, and throws if they were not. They are not forced onto the disk. If a power cut
 * takes them, the same jobs get the same ids again, and git knows what was merged.
 */
export function appendEvents({ journal }: BacklogFolder, events: Stamped[]): void {
  if (events.length > 0) appendToJournal<Stamped>(journal, events);
}

/** Writes all the first events or none, since a backlog without its inheritance would do every task again. */
export function beginJournal({ journal }: BacklogFolder, events: Stamped[]): void {
  replaceAtomically(journal, (draft) => {
    appendToJournal<Stamped>(draft, events);
    const descriptor = openSync(draft, 'r');
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}
