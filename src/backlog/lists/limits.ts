// How large a list may be.
import { fault, isOpen, type Place, type ReadList } from './item.js';

const KB = 1024;
const MB = 1024 * KB;

/** Checked before a file is parsed. A tracker's JSON also holds the history of its finished work. */
export const MOST_BYTES = { YAML: MB, Markdown: 4 * MB, JSON: 16 * MB };
/** A folder of task files, with its finished and archived ones. */
export const FOLDER_LIMITS = { files: 20_000, bytes: 32 * MB };
const MOST_MARKDOWN_LINES = 100_000;
export const MOST_TASKS = 10_000;
/** Two stages of a thousand tasks each would have a million. */
export const MOST_NEEDS = 200_000;
/** A run takes 1 MB. These two leave room for what a task is told besides. */
const TEXT_LIMIT = 512 * KB;
export const INTRODUCTION_LIMIT = 256 * KB;
/** Each task has its own copy of the notes that cover it. */
const ALL_TEXTS_LIMIT = 32 * MB;

export type Syntax = keyof typeof MOST_BYTES;

export function refuseLargeFile(file: string, bytes: Uint8Array, syntax: Syntax): void {
  if (bytes.length <= MOST_BYTES[syntax]) return;
  throw fault({ file, line: 1 }, `the file is over the limit of ${MOST_BYTES[syntax] / MB} MB for a list in ${syntax}`);
}

export function refuseManyLines(file: string, text: string): void {
  if (text.split('\n', MOST_MARKDOWN_LINES + 2).length <= MOST_MARKDOWN_LINES + 1) return;
  throw fault({ file, line: MOST_MARKDOWN_LINES + 1 }, `the list is over the limit of ${MOST_MARKDOWN_LINES} lines`);
}

export function tooManyTasks(excess: Place): Error {
  return fault(excess, `the list is over the limit of ${MOST_TASKS} tasks`);
}

export function tooManyNeeds(place: Place): Error {
  return fault(place, `the list has over ${MOST_NEEDS} dependencies. Split it`);
}

export function refuseOversized(file: string, { items, introduction }: ReadList): void {
  const excess = items[MOST_TASKS];
  if (excess) throw tooManyTasks(excess.place());
  if (Buffer.byteLength(introduction) > INTRODUCTION_LIMIT) {
    throw fault({ file, line: 1 }, 'the notes for all tasks are over the limit of 256 KB');
  }
  let total = 0;
  for (const { text, context = [], place } of items.filter(isOpen)) {
    const size = [text, ...context].reduce((sum, part) => sum + Buffer.byteLength(part), 0);
    total += size;
    if (size > TEXT_LIMIT) throw fault(place(), 'this task, with its notes, is over the limit of 512 KB');
    if (total > ALL_TEXTS_LIMIT) throw fault(place(), 'the tasks, each with its notes, are over the limit of 32 MB');
  }
}
