// Finds the suites that work in the copy, each only when it is needed and if it fits into the time.
import { awakeNow } from '../system/awake-time.js';
import { type Control, runControl, type Subject } from './coverage.js';
import type { Suites } from './suites.js';

export interface Examination extends Subject {
  suites: Suites;
  /** By `awakeNow`. No experiment starts that is not expected to be over by then. */
  deadline: number;
}

export interface Controls {
  /** The changed tests alone. What they run or notice is settled, and what they miss is not. */
  narrow(): Promise<Control | undefined>;
  whole(): Promise<Control | undefined>;
  fits(durationMs: number): boolean;
  /** Why `whole` has given nothing. */
  whyNot(): string;
}

const NO_TIME = 'they did not fit into --probe-time';
const COPY_DIFFERS = 'the tests do not pass in a copy of the project';
/** A quicker suite gains nothing from being narrowed. */
const SLOW_SUITE_MS = 3000;

export function controlsOf(examination: Examination): Controls {
  const { suites, after, deadline } = examination;
  const fits = (durationMs: number): boolean => awakeNow() + durationMs <= deadline;
  let narrow: Promise<Control | undefined> | undefined;
  let whole: Promise<Control | undefined> | undefined;
  let why = NO_TIME;

  async function findWhole(): Promise<Control | undefined> {
    for (const isMarked of [true, false]) {
      for (const suite of suites.whole) {
        if (!fits(after.durationMs)) return undefined;
        const control = await runControl(examination, suite, isMarked);
        if (control) return control;
      }
    }
    why = COPY_DIFFERS;
    return undefined;
  }

  async function findNarrow(): Promise<Control | undefined> {
    return suites.narrow && after.durationMs > SLOW_SUITE_MS ? runControl(examination, suites.narrow, true) : undefined;
  }

  return { fits, whyNot: () => why, narrow: () => (narrow ??= findNarrow()), whole: () => (whole ??= findWhole()) };
}
