// The order of lists whose tasks follow each other.
import { type Item, isOpen, needsOf } from './item.js';
import { MOST_NEEDS, tooManyNeeds } from './limits.js';

/** Each task needs the one before it. */
export function chain<Link extends Item>(items: Link[], why: string): Link[] {
  return inStages(
    items.map((item) => [item]),
    why,
  );
}

/** Each task needs those of the stage before. What is done or skipped holds nothing back, so the order reaches past it. */
export function inStages<Link extends Item>(stages: Link[][], why: string): Link[] {
  let lastOpen: Item[] = [];
  let justDone: Item[] = [];
  let count = 0;
  return stages.flatMap((stage) => {
    // The agent of the next task in a chain is told of the finished one too.
    const before = needsOf(
      [...lastOpen, ...justDone].map(({ id }) => id),
      why,
    );
    const open = stage.filter(isOpen);
    count += open.length * before.length;
    if (open[0] && count > MOST_NEEDS) throw tooManyNeeds(open[0].place());
    if (open.length > 0) lastOpen = open;
    justDone = stage.length === 1 ? stage.filter(({ done }) => done) : [];
    return stage.map((item) => (isOpen(item) ? { ...item, needs: [...item.needs, ...before] } : item));
  });
}
