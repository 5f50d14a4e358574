// The clock for time limits. It stands still while the machine sleeps or this process is stopped.
// The system's own clock will not do: it runs on under SIGSTOP, and on macOS also during sleep.
import { SECOND } from '../core/duration.js';

/** The clock is read at least this often while the event loop is free. */
const BEAT = SECOND / 2;
/** A longer gap between two readings is sleep, unless the process was at work during it. */
const LONGEST_GAP = 2 * SECOND;
/** On a loaded machine, work takes up to this many times the CPU time that it gets. */
const SLOWDOWN = 10;

let last: { at: number; cpuMs: number } | undefined;
let awakeMs = 0;
let blockedMs = 0;

/** Milliseconds that this process has been able to run, since the first call. */
export function awakeNow(): number {
  const { user, system } = process.cpuUsage();
  const now = { at: performance.now(), cpuMs: (user + system) / 1000 };
  if (last) {
    const gap = Math.max(0, now.at - last.at);
    const explained = BEAT + blockedMs + SLOWDOWN * Math.max(0, now.cpuMs - last.cpuMs);
    awakeMs += gap <= LONGEST_GAP ? gap : Math.min(gap, explained);
  } else {
    setInterval(awakeNow, BEAT).unref();
  }
  last = now;
  blockedMs = 0;
  return awakeMs;
}

/** Call it after a synchronous wait for another program. That takes no CPU time, and would pass for sleep. */
export function countAsAwake(ms: number): void {
  blockedMs += ms;
}

/** Calls `onTime` once that much time has passed awake. Returns the function that cancels it. */
export function startAwakeTimer(ms: number, onTime: () => void): () => void {
  const due = awakeNow() + ms;
  let timer = setTimeout(look, Math.min(ms, BEAT));
  function look(): void {
    const left = due - awakeNow();
    if (left > 0) timer = setTimeout(look, Math.min(left, BEAT));
    else onTime();
  }
  return () => clearTimeout(timer);
}

/** Returns a function that gives how far the calendar has moved on without this process since it last said so, or 0. */
export function createSleepMeter(): () => number {
  let offset = Date.now() - awakeNow();
  return () => {
    const slept = Date.now() - awakeNow() - offset;
    // The two clocks drift a little, and that adds up here until it is worth telling.
    if (Math.abs(slept) < SECOND) return 0;
    offset += slept;
    return Math.max(0, Math.round(slept));
  };
}
