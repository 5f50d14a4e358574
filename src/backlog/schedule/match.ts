// Pairs the tasks of a list with what is remembered of it. Each memory counts once, so a text that stands twice is done twice.
import { headingOfKey, wordsOfKey } from '../lists/key.js';
import type { Task } from '../task.js';

export interface Keyed {
  key: string;
  id?: string;
}

/** By the task's id. Of memories that fit alike, the first is taken. `all` is the whole list, where `tasks` is a part. */
export function matchTasks<Memory extends Keyed>(
  tasks: Task[],
  memories: Memory[],
  all: Task[] = tasks,
): Map<string, Memory> {
  const listed = new Set(all.map(({ key }) => key));
  const matches = new Map<string, Memory>();
  const taken = new Set<Memory>();
  // Of two tasks with the same text, the one that is ticked is the one that was done.
  const inTurn = [...tasks.filter(({ done }) => done), ...tasks.filter(({ done }) => !done)];

  function pairBy(nameOf: (each: Keyed) => string, candidates: Memory[]): void {
    const waiting = new Map<string, Memory[]>();
    for (const memory of candidates.filter((each) => !taken.has(each)).reverse()) {
      const alike = waiting.get(nameOf(memory));
      if (alike) alike.push(memory);
      else waiting.set(nameOf(memory), [memory]);
    }
    for (const { id, key } of inTurn) {
      const memory = key === undefined || matches.has(id) ? undefined : waiting.get(nameOf({ id, key }))?.pop();
      if (!memory) continue;
      matches.set(id, memory);
      taken.add(memory);
    }
  }

  pairBy(({ key, id = '' }) => `${key} ${id}`, memories);
  pairBy(({ key }) => key, memories);
  const replaced = findReplacedHeadings(memories, all);
  const movable = memories.filter(({ key }) => !listed.has(key) && !replaced.has(headingOfKey(key)));
  pairBy(({ key }) => `${wordsOfKey(key)} ${headingOfKey(key)}`, movable);
  pairBy(({ key }) => wordsOfKey(key), movable);
  return matches;
}

/** Such a heading has left the list along with a task. "Add tests" under the next heading is other work. */
function findReplacedHeadings(memories: Keyed[], tasks: Task[]): Set<string | undefined> {
  const keys = tasks.flatMap(({ key }) => key ?? []);
  const [words, headings] = [new Set(keys.map(wordsOfKey)), new Set(keys.map(headingOfKey))];
  const gone = memories.filter(({ key }) => !words.has(wordsOfKey(key)) && !headings.has(headingOfKey(key)));
  return new Set(gone.flatMap(({ key }) => headingOfKey(key) ?? []));
}

export function hasMoved({ key = '' }: Task, memory: Keyed): boolean {
  const then = headingOfKey(memory.key);
  return then !== undefined && then !== headingOfKey(key);
}
