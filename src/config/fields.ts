import { z } from 'zod';
import { DAY, parseDuration } from '../core/duration.js';
import { describeValue } from './mistakes.js';

/** Far beyond any use, and short enough that a date this far ahead can still be written. */
const LONGEST_DURATION = 36_500 * DAY;

export function toList<T>(value: T | T[]): T[] {
  return Array.isArray(value) ? value : [value];
}

/** A list, or a single item standing for a list of one. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.union([item, z.array(item)]).transform(toList);
}

/** Text with something in it. */
export function filledText(): z.ZodString {
  return z
    .string()
    .regex(/\S/, 'must not be empty')
    .regex(/^[^\0]*$/, 'must not hold a NUL character');
}

/** Milliseconds, or else what is wrong with the value. */
function readDuration(value: string | number): number | { cause: string } {
  const milliseconds = typeof value === 'number' ? value : parseDuration(value);
  if (milliseconds === undefined || milliseconds < 1) return { cause: describeBadDuration(value) };
  if (milliseconds > LONGEST_DURATION) return { cause: `expected at most 36500d, got ${describeValue(value)}` };
  return Math.round(milliseconds);
}

function describeBadDuration(value: unknown): string {
  return `expected a duration such as 90s, 5m or 1h30m, got ${describeValue(value)}`;
}

/** A duration, read as milliseconds. Only code may give a bare number: in a file its unit would be a guess. */
export function duration(origin: 'file' | 'code' = 'file'): z.ZodType<number> {
  const error = ({ input }: { input?: unknown }): string => describeBadDuration(input);
  const input = origin === 'file' ? z.string({ error }) : z.union([z.string(), z.number()], { error });
  return input.transform((value, context) => {
    const result = readDuration(value);
    if (typeof result === 'number') return result;
    context.issues.push({ code: 'custom', message: result.cause, input: value, continue: true });
    return z.NEVER;
  });
}

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\/\S+$/i.test(text) && URL.canParse(text);
}
