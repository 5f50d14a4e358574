import { expect, test, vi } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../src/core/duration.js';
import { runProgram, runProgramSync } from '../../src/process/program.js';
import { awakeNow, createSleepMeter, startAwakeTimer } from '../../src/system/awake-time.js';
import { withTimeLimit } from '../../src/system/time-limit.js';
import { tempDir } from '../support/temp.js';
import { passAsleep, passAwake } from '../support/time.js';

/** Longer than the gap that can be sleep. */
const LONG_WORK = 2.2 * SECOND;

test.each(['linux', 'macos'] as const)('sleep as on %s is measured once, and ends no time limit', async (system) => {
  const measureSleep = createSleepMeter();
  await withTimeLimit({ limitMs: 10 * MINUTE }, async (signal) => {
    passAsleep(HOUR, system);
    expect([Math.round(measureSleep() / MINUTE), measureSleep()]).toEqual([60, 0]);
    // Every timer looks at the clock before one that is started later fires.
    await new Promise<void>((resolve) => startAwakeTimer(SECOND * 0.6, resolve));
    expect(signal.aborted).toBe(false);
    passAwake(10 * MINUTE);
    await expect.poll(() => signal.aborted).toBe(true);
  });
});

test("a program's timeout counts only the time awake", async () => {
  const run = (...args: string[]) => runProgram('sleep', args, { env: process.env, timeout: 10 * MINUTE });
  const [short, endless] = [run('0.7'), run('600')];
  passAsleep(HOUR);
  expect((await short).failure).toBeUndefined();
  passAwake(10 * MINUTE);
  expect((await endless).failure.message).toBe('sleep took too long');
});

test('a synchronous program whose timeout passed during sleep is started again', () => {
  const options = { env: process.env, cwd: tempDir(), timeout: SECOND };
  vi.spyOn(performance, 'now').mockReturnValueOnce(0).mockReturnValueOnce(HOUR);
  const { stdout } = runProgramSync(
    'sh',
    ['-c', 'if [ -e ran ]; then echo again; else : > ran; exec sleep 600; fi'],
    options,
  );
  expect(stdout.toString()).toBe('again\n');
});

function spin(): void {
  const end = performance.now() + LONG_WORK;
  while (performance.now() < end);
}

test.each([
  ['computes', spin],
  ['waits for a program', () => runProgramSync('sleep', [String(LONG_WORK / SECOND)], { env: process.env })],
])('an event loop that %s is awake', (_what, work) => {
  const before = awakeNow();
  work();
  expect(awakeNow() - before).toBeGreaterThanOrEqual(LONG_WORK);
});
