// What the tests of the trackers' formats share.
import { type List, type ListOptions, readList } from '../../../src/backlog/lists/read.js';

export function readText(name: string, text: string, options?: ListOptions): List {
  return readList({ name, bytes: Buffer.from(text) }, options);
}

/** Each task as `id`, with ` done` and with ` <need` for each need. */
export function outline({ tasks }: List): string[] {
  return tasks.map(({ id, needs, done }) => `${id}${done ? ' done' : ''}${needs.map((need) => ` <${need}`).join('')}`);
}

export function skips({ skipped }: List): string[] {
  return skipped.map(({ title, reason }) => `${title} ${reason}`);
}

export function textOf({ tasks }: List, id: string): string {
  return tasks.find((task) => task.id === id)?.text ?? '';
}

export function reasonsOf({ origins }: List, id: string): string[] {
  return origins.get(id)?.needs.map(({ why }) => why) ?? [];
}
