// What every format's reader gives.
import stripAnsi from 'strip-ansi';
import { UsageError } from '../../core/errors.js';
import { clip, oneLine } from '../../core/text.js';
import type { Task } from '../task.js';

/** A task, or work that is not to be started, as a format's reader found it. */
export interface Item extends Pick<Task, 'id' | 'title' | 'done' | 'settings'> {
  /** Its own words. A later night knows the task by these, so a tick or a new remark must not change them. */
  text: string;
  /** What else the list says that its agent should know, such as notes or its epic. */
  context?: string[];
  /** The headings and containers that it stands under, the nearest last. They tell tasks with the same words apart. */
  groups?: string[];
  needs: Need[];
  skip?: Skip;
  /** Worked out only when it is shown. */
  place(): Place;
}

export interface Need {
  id: string;
  /** Finishes "It waits for that task, since …", as in "its `dependencies` name it". */
  why: string;
}

export interface Skip {
  /** Follows the item's name, as in "is deferred". */
  reason: string;
  /** True for work that is still to come, so the tasks that need it are skipped too. After cancelled work they start. */
  holdsUp: boolean;
}

export interface Place {
  file: string;
  line: number;
  /** Only where a format has whole lines for an item. */
  lastLine?: number;
}

/** Something that may look like a task, and that no agent is to do. */
export interface Skipped {
  title: string;
  reason: string;
  place(): Place;
}

/** Lines that are context for some tasks. */
export interface Notes {
  places: Place[];
  /** The ids of those tasks. */
  covers: string[];
}

export interface ReadList {
  /** The format, in words. */
  format: string;
  /** What the list says for all its tasks. */
  introduction: string;
  items: Item[];
  /** What is left out besides the items that have a `skip`. */
  skipped?: Skipped[];
  /** Only for a format whose notes stand apart from its tasks. */
  notes?: Notes[];
  warnings?: string[];
}

/** A list that may be clear to a person, but that rules cannot read, ends its refusal with this. */
export const PLAN_HINT = '`chaperone backlog plan -f FILE` has an agent write a list from notes in any form';

const LONGEST_EXCERPT = 200;

export function fault({ file, line }: Place, cause: string): UsageError {
  return new UsageError(`${file}:${line}: ${cause}`);
}

export function titleOf(text: string): string {
  return excerptOf(text.trim().split('\n', 1)[0] ?? '');
}

/** One short line. It is masked only later, and half a secret is not known again, so no word such as a long URL is cut. */
export function excerptOf(text: string): string {
  const line = oneLine(stripAnsi(text), Infinity);
  const short = clip(line, LONGEST_EXCERPT);
  const cutsWord = short !== line && /\S/.test(line.charAt(short.length - 1));
  return cutsWord ? short.replace(/[\w+%.~-]+…$/, '…') : short;
}

/** A labelled part of a task's text, or nothing if it is empty. */
export function section(label: string, content: string | string[] | null | undefined): string {
  const text = Array.isArray(content) ? content.map((line) => `- ${line}`).join('\n') : content?.trim();
  return text ? `${label}:\n${text}` : '';
}

export function joinParts(...parts: (string | null | undefined)[]): string {
  return parts.flatMap((part) => part?.trim() || []).join('\n\n');
}

export function isOpen({ done, skip }: Item): boolean {
  return !done && !skip;
}

export function needsOf(ids: string[], why: string): Need[] {
  return ids.map((id) => ({ id, why }));
}
