import * as z from 'zod';
import { DAY, parseDuration } from '../core/duration.js';
import { oneLine } from '../core/text.js';

/** Ten years: far enough for "never", and near enough that a deadline is still a date. */
const MAX_DURATION = 3650 * DAY;

export function nonBlank(): z.ZodString {
  return z.string().regex(/\S/, 'must not be blank');
}

/** A list, or its only item. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.union([item, z.array(item)]).transform((value) => (Array.isArray(value) ? value : [value]));
}

/** Text that YAML takes for a number when it has no quotes. */
export function textOrNumber(): z.ZodType<string> {
  return z.union([z.string(), z.number()]).transform(String);
}

export interface DurationOptions {
  /** For a setting that `0s` turns off. */
  mayBeZero?: boolean;
  /** A bare number means milliseconds in code; in a file its unit would be a guess. */
  milliseconds?: boolean;
  /** Fills in `${NAME}`. */
  expand?: (text: string) => string;
}

/** A duration such as `90s`, as milliseconds. */
export function duration({
  mayBeZero = false,
  milliseconds = false,
  expand = (text) => text,
}: DurationOptions = {}): z.ZodType<number> {
  return z
    .unknown()
    .meta({ type: 'string' })
    .transform((input, context) => {
      if (mayBeZero && /^0 ?(?:ms|[smhd])?$/.test(String(input))) return 0;
      const given = milliseconds && typeof input === 'number' ? Math.round(input) : undefined;
      const value = typeof input === 'string' ? parseDuration(expand(input)) : given;
      if (value !== undefined && value >= 1 && value <= MAX_DURATION) return value;
      const expected = (value ?? 0) > MAX_DURATION ? 'at most 3650d' : 'a duration such as 90s, 5m or 1h30m';
      context.addIssue(`expected ${expected}, got ${oneLine(JSON.stringify(input) ?? 'nothing', 40)}`);
      return z.NEVER;
    });
}
