import { UsageError } from '../core/errors.js';
import { JOURNAL_FORMAT, type JournalEvent } from '../core/events.js';
import { foldEvent, type RunView, startView } from '../core/fold.js';
import type { RunFolder } from './folders.js';
import { type LineCursor, readJsonLines } from './lines.js';
import { upgradeEvent } from './upgrade.js';

/** The events of a run, one at a time. A torn line is passed over. */
export function readJournal(folder: RunFolder): Generator<JournalEvent> {
  return readEvents({ path: folder.journal, offset: 0 });
}

/** Undefined for a folder whose journal does not start as one. */
export function readView(folder: RunFolder): RunView | undefined {
  return followView(folder)();
}

/** Each call reads only what the journal has gained since the last. */
export function followView(folder: RunFolder): () => RunView | undefined {
  const cursor = { path: folder.journal, offset: 0 };
  let view: RunView | undefined;
  return () => {
    for (const event of readEvents(cursor)) {
      if (view) view = foldEvent(view, event);
      else if (event.type === 'started') view = startView(event);
    }
    return view;
  };
}

function* readEvents(cursor: LineCursor): Generator<JournalEvent> {
  for (const line of readJsonLines(cursor)) {
    if (typeof line.type !== 'string' || typeof line.at !== 'number') continue;
    const event = line as unknown as JournalEvent;
    if (event.type === 'started' && event.format > JOURNAL_FORMAT) {
      throw new UsageError(`${cursor.path} has journal format ${event.format}: upgrade Chaperone to read it`);
    }
    yield* upgradeEvent(event);
  }
}
