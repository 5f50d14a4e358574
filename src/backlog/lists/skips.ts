// What becomes of the tasks that need work which is not to be started.
import { type Item, isOpen, type Skipped } from './item.js';

interface WithoutSkipped {
  items: Item[];
  skipped: Skipped[];
  warnings: string[];
}

/** Takes out the skipped items, and with them each task that would wait for one in vain. */
export function takeOutSkipped(all: Item[]): WithoutSkipped {
  const skips = findSkips(all);
  const warnings: string[] = [];
  const kept = all.filter(({ id }) => !skips.has(id));
  const items = kept.map((item) => {
    for (const { id } of item.done ? [] : item.needs) {
      const skip = skips.get(id);
      if (skip) warnings.push(`${item.id} depends on ${id}, which ${skip.reason}. It starts without that.`);
    }
    return { ...item, needs: item.needs.filter(({ id }) => !skips.has(id)) };
  });
  const skipped = all.flatMap(({ id, title, place }) => {
    const skip = skips.get(id);
    return skip ? { title, reason: skip.reason, place } : [];
  });
  return { items, skipped, warnings };
}

/** For a backlog's reports, which list only its tasks. */
export function warnOfSkipped(skipped: Skipped[]): string[] {
  const [first] = skipped;
  if (!first) return [];
  const more = skipped.length > 1 ? ` So are ${skipped.length - 1} more, which \`backlog run --dry-run\` lists.` : '';
  const { file, line } = first.place();
  return [`${file}:${line}: this item is skipped, since it ${first.reason}.${more}`];
}

function findSkips(items: Item[]): Map<string, NonNullable<Item['skip']>> {
  const skips = new Map(items.flatMap(({ id, done, skip }) => (skip && !done ? [[id, skip]] : [])));
  const dependents = new Map(items.map(({ id }): [string, string[]] => [id, []]));
  for (const { id, needs } of items.filter(isOpen)) for (const need of needs) dependents.get(need.id)?.push(id);
  // The loop also reaches the entries that it adds.
  for (const [id, { holdsUp }] of skips) {
    for (const dependent of holdsUp ? (dependents.get(id) ?? []) : []) {
      if (!skips.has(dependent)) skips.set(dependent, { reason: `waits for ${id}, which is skipped`, holdsUp });
    }
  }
  return skips;
}
