import { expect, onTestFinished, test, vi } from 'vitest';
import { promptHeartbeat } from '../../src/backlog/temporal/activities.js';
import { startHeartbeats } from '../../src/backlog/temporal/heartbeats.js';
import { MINUTE } from '../../src/core/duration.js';
import { NO_USAGE } from '../../src/core/fold.js';

const working = (costUsd: number, held = []) => ({ doing: 'working', usage: { ...NO_USAGE, costUsd }, held });

function start() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const send = vi.fn();
  return { send, heartbeats: startHeartbeats(MINUTE, send) };
}

test('a job without news sends four heartbeats in a timeout, each with the latest cost', () => {
  const { send, heartbeats } = start();
  heartbeats.report(working(0));
  send.mockClear();
  for (let second = 1; second <= 600; second++) {
    heartbeats.report(working(second));
    vi.advanceTimersByTime(1000);
  }
  expect(send).toHaveBeenCalledTimes(40);
  expect(send).toHaveBeenLastCalledWith(working(600));
  heartbeats.stop();
  expect(vi.getTimerCount()).toBe(0);
});

test('a held call is sent at once, and so is the heartbeat that fetches a cancellation', async () => {
  const { send, heartbeats } = start();
  heartbeats.report(working(0));
  send.mockClear();
  heartbeats.report(working(0, [{ callId: 1, call: 'git push' }]));
  expect(send).toHaveBeenCalledTimes(1);
  const workplace = { beats: new Map([[heartbeats, '0123456789ab']]) } as never;
  for (const runId of ['ba9876543210', '0123456789ab']) await promptHeartbeat({ runId }, workplace);
  expect(send).toHaveBeenCalledTimes(2);
});
