import { expect, test } from 'vitest';
import { jobOf } from '../../src/backlog/job.js';
import { drive } from './driver.js';
import { ended, task } from './world.js';

const saying = (reason, words) => ({ ...ended(reason), digest: { ...ended(reason).digest, ...words } });

/** Task `a` is merged and has had a reply. Another task keeps the backlog live. */
function revising(limits = {}) {
  const backlog = drive([task('a'), task('other')], limits);
  backlog.end('a', saying('verified', { notes: ['I assumed bytes.'] }));
  backlog.land();
  backlog.ask({ kind: 'reply', task: 'a', text: 'Count entries' });
  return backlog;
}

test.each([
  ['checks_failed', 'failed'],
  ['needs_answer', 'escalated'],
  ['no_changes', 'escalated'],
] as const)('after a revision that ends with %s, the earlier commit stays and the task is %s', (reason, state) => {
  const backlog = revising();
  backlog.end('a', ended(reason));
  backlog.land();
  backlog.observe({ type: 'published' });
  expect(backlog.result().tasks[0]).toMatchObject({
    state,
    commit: 'c'.repeat(40),
    summary: expect.stringContaining('earlier commit stays'),
    notes: ['Before a reply: I assumed bytes.'],
  });
});

test('a change that was never made is asked for again when the earlier commit goes back to its agent', () => {
  const backlog = revising();
  backlog.end('a', ended('needs_answer'));
  backlog.conflict();
  expect(jobOf(backlog.state(), 'a', 'base').message).toBe('Count entries');
});

test('a reply to a running task gets a run of its own, before anything is merged', () => {
  const backlog = revising();
  backlog.ask({ kind: 'reply', task: 'a', text: 'And sort them' });
  backlog.end('a');
  expect([backlog.merging(), jobOf(backlog.state(), 'a', 'base').message]).toEqual([[], 'And sort them']);
});

test('a reply is refused once the budget is spent, and leaves the branch alone', () => {
  const backlog = revising({ maxTotalCost: 0.1 });
  expect(Object.values(backlog.state().answered)).toEqual([expect.stringContaining('--max-total-cost')]);
  expect(backlog.result().isRebuilding).toBe(false);
});

test('a task that starts afresh has none of the notes of its abandoned work', () => {
  const backlog = drive([task('a')]);
  backlog.end('a', saying('checks_failed', { notes: ['I disabled a test.'] }));
  backlog.resume(['a']);
  expect(backlog.result().tasks[0].notes).toEqual([]);
});
