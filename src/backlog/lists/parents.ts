// In a tracker, an issue with parts is context for them, and the parts are the tasks.
import { fault, type Item, type Need, needsOf, type Skip } from './item.js';
import { MOST_NEEDS, tooManyNeeds } from './limits.js';

export interface Issue extends Item {
  parents: string[];
  /** Its `skip` covers its parts too. That of an epic which someone has begun does not. */
  holdsParts?: boolean;
}

interface Family {
  /** The nearest comes last. */
  ancestors: Map<Issue, Issue[]>;
  parts: Map<Issue, Issue[]>;
  byId: Map<string, Issue>;
  leaves: Map<Issue, Issue[]>;
}

const MOST_ANCESTORS = 30;

/** A part gets its parents' words and waits for what they wait for. To need a parent is to need its parts. */
export function resolveParents(issues: Issue[]): Item[] {
  const family = familyOf(issues);
  let count = 0;
  return issues.map((issue): Item => {
    const { parents, holdsParts, ...item } = issue;
    const ancestors = family.ancestors.get(issue) ?? [];
    const groups = ancestors.map(({ title }) => title);
    const skip = issue.done ? undefined : skipOf(issue, family);
    if (issue.done || skip) return { ...item, groups, skip, needs: [] };
    const needs = [...ancestors.filter(({ done }) => !done), issue].flatMap((holder) =>
      needsFrom(holder, issue, family),
    );
    count += needs.length;
    if (count > MOST_NEEDS) throw tooManyNeeds(issue.place());
    return { ...item, groups, needs, context: [...(item.context ?? []), ...ancestors.flatMap(describeParent)] };
  });
}

/** The parts are the same strings for each of its tasks, so a long epic is not copied here. */
export function describeParent({ id, text, context = [] }: Item): string[] {
  return [`This task is a part of ${id}, whose other parts are not yours. ${id} says:`, text, ...context];
}

/** Without a link, `ab-1f.2` is still a part of `ab-1f`. */
export function parentsByName(id: string): string[] {
  return /^(.+)\.\d+$/.exec(id)?.slice(1) ?? [];
}

function familyOf(issues: Issue[]): Family {
  const byId = new Map(issues.map((issue) => [issue.id, issue]));
  const family: Family = { byId, ancestors: new Map(), parts: new Map(), leaves: new Map() };
  const parentsOf = ({ parents }: Issue): Issue[] => parents.flatMap((id) => byId.get(id) ?? []);
  for (const issue of issues) {
    const found = new Set(parentsOf(issue));
    for (const parent of found) {
      if (!family.parts.has(parent)) family.parts.set(parent, []);
      family.parts.get(parent)?.push(issue);
    }
    // The loop also reaches the entries that it adds.
    for (const ancestor of found) {
      if (ancestor === issue) throw fault(issue.place(), `${issue.id} is a part of itself, through its parents`);
      if (found.size > MOST_ANCESTORS) throw fault(issue.place(), `${issue.id} has over ${MOST_ANCESTORS} parents`);
      for (const parent of parentsOf(ancestor)) found.add(parent);
    }
    family.ancestors.set(issue, [...found].reverse());
  }
  return family;
}

function skipOf(issue: Issue, family: Family): Skip | undefined {
  const parts = family.parts.get(issue);
  if (issue.skip && (!parts || issue.holdsParts)) return issue.skip;
  const holder = holderOf(issue, family);
  if (holder?.skip) return { ...holder.skip, reason: `is a part of ${holder.id}, which ${holder.skip.reason}` };
  if (!parts) return undefined;
  const isFinished = leavesOf(issue, family).every(({ done }) => done);
  return { reason: isFinished ? 'has only parts that are done' : 'is context for its parts', holdsUp: false };
}

/** The issue itself or the parent that keeps it from being started. */
function holderOf(issue: Issue, { ancestors }: Family): Issue | undefined {
  return [...(ancestors.get(issue) ?? []), issue].findLast(({ done, skip, holdsParts }) => !done && skip && holdsParts);
}

/** What must be done for the issue to be. */
function leavesOf(issue: Issue, family: Family): Issue[] {
  const parts = family.parts.get(issue);
  if (!parts || issue.done || holderOf(issue, family)) return [issue];
  const leaves = family.leaves.get(issue) ?? [...new Set(parts.flatMap((part) => leavesOf(part, family)))];
  family.leaves.set(issue, leaves);
  return leaves;
}

/** What `issue` waits for because `holder`, which is itself or one of its ancestors, does. */
function needsFrom(holder: Issue, issue: Issue, family: Family): Need[] {
  const isWithin = (inner: Issue, outer: Issue): boolean => family.ancestors.get(inner)?.includes(outer) === true;
  return holder.needs.flatMap((need) => {
    const needed = family.byId.get(need.id);
    if (!needed) return need;
    // People let an epic wait for its own parts, to keep it from being closed early.
    if (isWithin(needed, holder)) return [];
    if (isWithin(issue, needed) && !needed.done) {
      const cause = `${holder.id} waits for ${needed.id}, which is done only when its part ${issue.id} is`;
      throw fault(holder.place(), `${cause}. Remove the dependency, or the link to the parent`);
    }
    const leaves = leavesOf(needed, family).map(({ id }) => id);
    const waiter = holder === issue ? 'it' : `its parent ${holder.id}`;
    if (leaves[0] !== needed.id) return needsOf(leaves, `${waiter} waits for ${needed.id}, of which that is a part`);
    return holder === issue ? need : { id: need.id, why: `${waiter} does` };
  });
}
