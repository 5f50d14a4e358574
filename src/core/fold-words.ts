// What the agent says is kept from one stop to the next, and from a run to the one that resumes it.
import { readWords } from './agent-words.js';
import type { Said } from './events.js';
import { readClaim } from './status-line.js';
import { clip } from './text.js';

const NOTE_LIMIT = 4000;
/** The first notes are about the task itself, and the last about the work as it stands. */
const KEPT = { first: 30, last: 20 };

/** Prose is a note only where it reports on the task, and not on a plan, a chat or a wait for background work. */
export function saidAtStop(said: Said, message: string, isAtWork: boolean): Said {
  const { notes, hasNotesHeading, commitMessage } = readWords(message);
  const isReport = isAtWork && readClaim(message) !== undefined;
  return {
    notes: hasNotesHeading || isReport ? addNotes(said.notes, notes) : said.notes,
    commitMessage: commitMessage ?? said.commitMessage,
  };
}

/** The message after which the work is checked reports on the task, with or without a `STATUS` line. */
export function saidAtChecks(said: Said, message: string | null): Said {
  return { ...said, notes: addNotes(said.notes, readWords(message ?? '').notes) };
}

export function asNote(text: string): string {
  return clip(text, NOTE_LIMIT);
}

function addNotes(earlier: string[], added: string[]): string[] {
  const notes = new Map<string, string>();
  for (const note of [...earlier, ...added.map(asNote)]) {
    const key = note.toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');
    if (!notes.has(key)) notes.set(key, note);
  }
  return [...notes.values()].filter((_, at) => at < KEPT.first || at >= notes.size - KEPT.last);
}
