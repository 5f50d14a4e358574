// What a Markdown list is read into: entries, in a tree of groups.
import type { Item } from '../item.js';
import type { State } from '../states.js';
import type { Block, Span } from './blocks.js';
import { headOf } from './marks.js';

/** A task, or work that is done or skipped. */
export interface Entry extends Span {
  group: Group;
  /** `3` for the third item of the list, and `3.1` for an open part of it. */
  position: string;
  label?: string;
  /** The number of its bullet, where it has no label. */
  ordinal?: string;
  title: string;
  text: string;
  state: State;
  /** What its agent is asked to do besides, for the containers that it ends. */
  duties?: string[];
  /** Its heading or its first paragraph, and then all that it holds. */
  blocks: Block[];
}

export interface Listed extends Item {
  /** Several, where tests that must fail are joined with the work that makes them pass. */
  entries: Entry[];
}

/** The whole file, a section, or an item that contains tasks. */
export interface Group {
  parent?: Group;
  name: string;
  label?: string;
  /** Its heading or first paragraph. */
  head?: Block;
  /** Its head, and all in it that is no task. */
  notes: Block[];
  /** Those of its inner groups too. */
  entries: Entry[];
  groups: Group[];
}

export function openGroup(parent: Group, name: string, head: Block): Group {
  const group = { parent, name, label: headOf(head).label, head, notes: [head], entries: [], groups: [] };
  parent.groups.push(group);
  return group;
}

/** From the whole file down to this group. */
export function pathOf(group: Group | undefined): Group[] {
  return group ? [...pathOf(group.parent), group] : [];
}

export function allGroups(group: Group): Group[] {
  return [group, ...group.groups.flatMap(allGroups)];
}

export function openEntries({ entries }: Group): Entry[] {
  return entries.filter(({ state }) => state === 'open');
}
