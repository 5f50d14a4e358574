// Moves this process's clocks on, until the end of the test.
import { vi } from 'vitest';
import { awakeNow, countAsAwake } from '../../src/system/awake-time.js';

function shift(clock: { now(): number }, ms: number): void {
  const read = vi.isMockFunction(clock.now) ? clock.now.getMockImplementation() : clock.now.bind(clock);
  vi.spyOn(clock, 'now').mockImplementation(() => read() + ms);
}

/** On Linux only the calendar moves during sleep. On macOS, and under SIGSTOP, the clock of the timers does too. */
export function passAsleep(ms: number, system: 'linux' | 'macos' = 'macos'): void {
  awakeNow();
  shift(Date, ms);
  if (system === 'macos') shift(performance, ms);
}

export function passAwake(ms: number): void {
  passAsleep(ms);
  countAsAwake(ms);
  awakeNow();
}
