import { readList } from '../../src/backlog/lists/read.js';
import { UsageError } from '../../src/core/errors.js';
import { type Measurement, median, type Row } from '../support/figures.js';

const ROUNDS = 5;
const WORDS = 'Make the parser accept quoted items';

const each = <Entry>(count: number, entryOf: (id: number) => Entry): Entry[] =>
  Array.from({ length: count }, (_, index) => entryOf(index + 1));
const earlier = (id: number): number[] => (id > 1 ? [Math.floor(id / 2)] : []);

/** By the file's name. */
const LISTS: Record<string, (count: number) => string> = {
  'TODO.md': (count) =>
    each(count, (id) => {
      const heading = id % 20 === 1 ? `\n## Area ${id}\n\nMind the units.\n\n` : '';
      return `${heading}- [ ] ${WORDS}${id > 1 ? ` (depends on ${earlier(id)})` : ''}\n  - with a test\n`;
    }).join(''),
  'tasks.md': (count) => each(count, (id) => `- [ ] ${Math.ceil(id / 10)}.${((id - 1) % 10) + 1} ${WORDS}\n`).join(''),
  'plan.md': (count) => each(count, (id) => `### Task ${id}: ${WORDS}\n\n- [ ] write it\n- [ ] test it\n\n`).join(''),
  'tasks.json': (count) =>
    JSON.stringify(
      { tasks: each(count, (id) => ({ id, title: WORDS, status: 'pending', dependencies: earlier(id) })) },
      null,
      2,
    ),
  'issues.jsonl': (count) =>
    each(count, (id) => {
      const dependencies = earlier(id).map((need) => ({ depends_on_id: `a-${need}`, type: 'blocks' }));
      return `${JSON.stringify({ id: `a-${id}`, title: WORDS, status: 'open', dependencies })}\n`;
    }).join(''),
  'issues.json': (count) =>
    JSON.stringify(each(count, (number) => ({ number, title: WORDS, body: `Depends on #${earlier(number)}` }))),
  'backlog.yaml': (count) =>
    `tasks:\n${each(count, (id) => `  - task: ${WORDS}\n    needs: [${earlier(id)}]\n`).join('')}`,
};

export async function measureLists(): Promise<Measurement> {
  const rows = Object.entries(LISTS).map(([name, listOf]): Row => {
    const [large = 0, small = 0] = [10_000, 1000].map((count) => timeReading(name, listOf(count), count));
    return {
      what: `reading 10,000 tasks from ${name}`,
      measured: `${large.toFixed(0)} ms, ${(large / small).toFixed(1)} times that of 1,000`,
      target: { text: 'under 2 s, and under 15 times', met: large < 2000 && large / small < 15 },
    };
  });
  const refusal = timeRefusal(Buffer.from('- [ ] a\n'.repeat(1_000_000)));
  return {
    rows: [
      ...rows,
      {
        what: 'refusing a million tasks',
        measured: `${refusal.toFixed(0)} ms`,
        target: { text: 'under 100 ms', met: refusal < 100 },
      },
    ],
    method: `From the file's bytes to the checked tasks, within one process. Each task needs an earlier one. Each time is
      the median of ${ROUNDS} readings.`,
  };
}

function timeReading(name: string, text: string, count: number): number {
  const bytes = Buffer.from(text);
  const times = each(ROUNDS, () => {
    const start = performance.now();
    const { length } = readList({ name, bytes }).tasks;
    if (length !== count) throw new Error(`${name} gave ${length} tasks, and not ${count}`);
    return performance.now() - start;
  });
  return median(times);
}

function timeRefusal(bytes: Buffer): number {
  const start = performance.now();
  try {
    readList({ name: 'TODO.md', bytes });
  } catch (error) {
    if (error instanceof UsageError) return performance.now() - start;
    throw error;
  }
  throw new Error('a million tasks were not refused');
}
