// What the walks over a list's sections and over its items share.
import { MOST_TASKS, tooManyTasks } from '../limits.js';
import type { State } from '../states.js';
import { placeOf } from './blocks.js';
import { type Entry, type Group, pathOf } from './groups.js';
import type { Purpose } from './purposes.js';
import type { Source } from './source.js';

/** What holds at one spot of the list. */
export interface Spot {
  source: Source;
  /** How many of the list's outermost items have been passed. All spots share it. */
  counter: { passed: number };
  group: Group;
  /** What the headings and items above say of the work here. */
  state?: State;
  /** That of the nearest heading which has one. */
  purpose?: Purpose;
  /** Whether a bullet without a box is a task. */
  takesBullets: boolean;
}

export function nextPosition({ counter }: Spot): string {
  counter.passed += 1;
  return String(counter.passed);
}

/** `own` is what the entry says of its own state, if anything. */
export function addEntry(here: Spot, found: Omit<Entry, 'group' | 'state'>, own: State | undefined): void {
  const entry = { ...found, group: here.group, state: stateAt(here, own) };
  for (const { entries } of pathOf(here.group)) {
    if (entries.push(entry) > MOST_TASKS) throw tooManyTasks(placeOf(here.source, entry));
  }
}

/** Work that says nothing of itself stands as its heading says. An open box under "Phase 1 ✅" is what was left over. */
function stateAt({ state, purpose }: Spot, own: State | undefined): State {
  if (own !== undefined && own !== 'open') return own;
  if (own === undefined || typeof state === 'object') return state ?? 'open';
  const isUnderDone = state === 'done' && purpose === 'done';
  return isUnderDone ? { reason: 'stands under a heading for finished work', holdsUp: false } : 'open';
}
