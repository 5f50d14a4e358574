// Checks the ids and needs of a list, and finds the order in which its tasks start.
import { nearest } from '../../config/spelling.js';
import { oneLine } from '../../core/text.js';
import { listSome } from '../../report/phrases.js';
import { type Heap, withNumber, withoutLeast } from '../schedule/heap.js';
import type { Task } from '../task.js';
import { fault, type Item, isOpen } from './item.js';

const ID_LIMIT = 100;
const MOST_NAMED = 12;

/** Throws for an id that is doubled, unknown or unusable. Gives the items with needs that can be relied on. */
export function checkIds(items: Item[]): Item[] {
  const byId = new Map<string, Item>();
  for (const item of items) {
    const { id } = item;
    if (id === '' || oneLine(id, ID_LIMIT) !== id)
      throw fault(item.place(), `an id is one line of 1 to ${ID_LIMIT} characters`);
    const twin = byId.get(id);
    if (twin) {
      const { file, line } = twin.place();
      throw fault(item.place(), `the id "${id}" is used twice. The other is at ${file}:${line}`);
    }
    byId.set(id, item);
  }
  return items.map((item) => {
    // What a task waits for no longer matters if it will not start.
    if (!isOpen(item)) return { ...item, needs: item.needs.filter(({ id }) => byId.has(id)) };
    const unknown = item.needs.find(({ id }) => !byId.has(id))?.id;
    if (unknown === undefined) return item;
    const guess = nearest(
      unknown,
      [...byId.keys()].filter((id) => id !== item.id),
    );
    throw fault(
      item.place(),
      `${item.id} needs "${oneLine(unknown, ID_LIMIT)}", which is no task's id${guess ? `; did you mean "${guess}"?` : ''}`,
    );
  });
}

/** The order in which one job at a time would take the tasks. Those on a cycle, or behind one, are missing from it. */
export function startOrder<Entry extends Pick<Task, 'id' | 'needs' | 'done'>>(tasks: Entry[]): Entry[] {
  const dependents = new Map(tasks.map(({ id }): [string, number[]] => [id, []]));
  const unmet = tasks.map(({ needs, done }) => (done ? 0 : needs.length));
  let ready: Heap = null;
  for (const [index, { needs, done }] of tasks.entries()) {
    if (!done) for (const id of needs) dependents.get(id)?.push(index);
    if (unmet[index] === 0) ready = withNumber(ready, index);
  }
  const order: Entry[] = [];
  while (ready) {
    const task = tasks[ready.least] as Entry;
    order.push(task);
    ready = withoutLeast(ready);
    for (const index of dependents.get(task.id) ?? []) {
      unmet[index] = (unmet[index] ?? 0) - 1;
      if (unmet[index] === 0) ready = withNumber(ready, index);
    }
  }
  return order;
}

export function inStartOrder(items: Item[]): Item[] {
  const entries = items.map((item) => ({ id: item.id, done: item.done, needs: item.needs.map(({ id }) => id), item }));
  return startOrder(entries).map(({ item }) => item);
}

export function refuseCycle(items: Item[]): void {
  const ordered = new Set(inStartOrder(items));
  const stuck = new Map(items.filter((item) => !ordered.has(item)).map((item) => [item.id, item]));
  const trail = new Set<Item>();
  // Each of these needs another of them, so following needs must come round.
  for (let [item] = stuck.values(); item; item = stuck.get(item.needs.find(({ id }) => stuck.has(id))?.id ?? '')) {
    if (trail.has(item))
      throw fault(item.place(), describeCycle([...[...trail].slice([...trail].indexOf(item)), item]));
    trail.add(item);
  }
}

/** The reasons matter where one need is not written down, but follows from the list's order. */
function describeCycle(cycle: Item[]): string {
  const names = listSome(cycle, MOST_NAMED, ({ id }) => id).join(' → ');
  const whys = cycle.flatMap(({ needs }, index) => needs.find(({ id }) => id === cycle[index + 1]?.id)?.why ?? []);
  const reasons = listSome([...new Set(whys)], MOST_NAMED, (why) => why).join('; ');
  return `these tasks wait for each other: ${names} (${reasons})`;
}
