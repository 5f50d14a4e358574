import { type ListOptions, readList } from '../../../src/backlog/lists/read.js';

export const read = (text: string | Buffer, name = 'list.md', options?: ListOptions) =>
  readList({ name, bytes: Buffer.from(text) }, options);

/** A line for each task, and then one for each thing that is skipped. */
export function outline(text: string | Buffer, name?: string, options?: ListOptions) {
  const { tasks, skipped } = read(text, name, options);
  return [
    ...tasks.map(
      ({ id, title, needs, done }) =>
        `${id}${done ? ' done' : ''}: ${title}${needs.map((need) => ` <${need}`).join('')}`,
    ),
    ...skipped.map(({ reason, place }) => `line ${place().line} ${reason}`),
  ];
}

/** The titles of the tasks whose agents get these words. */
export function whoIsTold(text: string, words: string, name?: string) {
  const { tasks, introduction } = read(text, name);
  return tasks.filter((task) => !task.done && (introduction + task.text).includes(words)).map(({ title }) => title);
}
