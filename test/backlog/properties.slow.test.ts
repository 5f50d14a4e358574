import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Heap, withNumber, withoutLeast } from '../../src/backlog/schedule/heap.js';
import { isBudgetSpent, taskOf } from '../../src/backlog/schedule/state.js';
import { itemAt, tableOf, withItem } from '../../src/backlog/schedule/table.js';
import { play, startedWith, task } from './world.js';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 120);
/** Some events are so rare that not every seed leads to them. */
const SEED = Number(process.env.PROPERTY_SEED ?? 1);

/** Any graph without a cycle, listed in any order. */
const tasks = fc
  .array(fc.record({ needs: fc.uniqueArray(fc.nat(7), { maxLength: 2 }), done: fc.nat(9), rank: fc.nat() }), {
    minLength: 1,
    maxLength: 8,
    size: 'max',
  })
  .map((rows) =>
    rows
      .map(({ needs, done, rank }, index) => ({
        rank,
        task: task(
          `t${index}`,
          needs.filter((need) => need < index).map((need) => `t${need}`),
          { done: done === 9 },
        ),
      }))
      .sort((a, b) => a.rank - b.rank)
      .map((row) => row.task),
  );
const limits = fc.record({
  jobs: fc.integer({ min: 1, max: 6 }),
  attempts: fc.integer({ min: 1, max: 3 }),
  mergeBatch: fc.integer({ min: 1, max: 5 }),
  maxTotalCost: fc.constantFrom(null, null, 0.5, 2),
});
const dice = fc.array(fc.noBias(fc.nat(720_719)), { maxLength: 600, size: 'max' });

// The world checks the promises that must hold at every moment. These are the ones about the end.
test('in any order of events and requests, and with a crash at any point, a backlog keeps its promises and ends', () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(tasks, limits, dice, (tasks, limits, dice) => {
      const { state, stored, spentUsd, journal, branch, jobs, released } = play(startedWith(tasks, limits), dice);
      const entries = state.tasks.flat();
      expect(stored.tasks).toEqual(state.tasks);
      expect(spentUsd).toBeCloseTo([...jobs.values()].reduce((sum, { cost }) => sum + cost, 0));
      expect(state.asked, 'every request is answered').toEqual([]);
      // Only the budget can keep a rebuild from its end.
      expect(state.rebuild && !isBudgetSpent(state)).toBeFalsy();
      if (state.rebuild) return;
      const merged = entries.filter(({ merged }) => merged?.runId).map(({ task }) => task.id);
      expect(merged.toSorted(), 'the journal agrees with git').toEqual(branch.map(({ change }) => change).sort());
      expect([...released]).toEqual(expect.arrayContaining(merged));
      if (limits.mergeBatch === 1)
        expect(
          branch.filter(({ isChecked }) => !isChecked),
          'no commit is unchecked',
        ).toEqual([]);
      for (const { task, phase, replies, runs, merged, unrevised } of entries) {
        const isHeldBack = task.needs
          .map((id) => taskOf(state, id))
          .some((need) => !need.blocksNothing && ['failed', 'escalated', 'blocked', 'dropped'].includes(need.phase));
        if (phase === 'blocked' || phase === 'waiting') expect(phase === 'blocked').toBe(isHeldBack);
        expect(
          ['working', 'passed', ...(isBudgetSpent(state) ? [] : ['waiting'])],
          'no task is forgotten',
        ).not.toContain(phase);
        const hasActed = ['failed', 'escalated', 'unchanged'].includes(phase) && !task.isByHand;
        if (hasActed) expect(runs.at(-1).replies, 'every reply has reached an agent').toBe(replies.length);
        const landed = unrevised ? undefined : runs.find(({ runId }) => runId === merged?.runId);
        if (landed) expect(landed.replies, 'merged work has had every reply').toBe(replies.length);
      }
      for (const { type } of journal) seen.add(type);
    }),
    { numRuns: RUNS, seed: SEED, endOnFailure: true },
  );
  if (process.env.PROPERTY_SEED !== undefined) return;
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'batch_split',
      'set_back',
      'limit_reset',
      'halted',
      'merge_given_up',
      'reopened',
      'rehearsed',
      'rehearsal_given_up',
      'obeyed',
      'refused',
      'requeued',
      'published',
      'inherited',
    ]),
  );
});

test('where nothing goes wrong, each task takes one run and is merged', () => {
  fc.assert(
    fc.property(tasks, limits, (tasks, limits) => {
      const { branch, jobs } = play(startedWith(tasks, limits), []);
      const open = tasks.filter(({ done }) => !done).length;
      expect([branch.length, jobs.size]).toEqual([open, open]);
    }),
    { numRuns: 50 },
  );
});

test('a heap gives its numbers in order, and a table keeps its older copies', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(), { minLength: 1, maxLength: 400, size: 'max' }), fc.nat(), (numbers, pick) => {
      const drained = [];
      for (let heap = numbers.reduce<Heap>(withNumber, null); heap; heap = withoutLeast(heap)) drained.push(heap.least);
      expect(drained).toEqual(numbers.toSorted((a, b) => a - b));
      const [table, index] = [tableOf(numbers), pick % numbers.length];
      expect(withItem(table, index, -1).flat()).toEqual(numbers.with(index, -1));
      expect(itemAt(table, index)).toBe(numbers[index]);
    }),
    { numRuns: 30 },
  );
});
