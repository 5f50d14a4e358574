// The settings that a caller of `start_run` may choose. The table of settings gives each one of these rights.
import * as z from 'zod';
import { type CallerRight, rowsOf } from '../config/setting.js';
import { SETTINGS } from '../config/table.js';
import { nonBlank } from '../config/values.js';
import { formatDuration, parseDuration } from '../core/duration.js';
import { UsageError } from '../core/errors.js';
import { asList } from '../core/fields.js';
import type { Settings, SettingsInput } from '../core/settings.js';
import { oneLine } from '../core/text.js';

interface Right {
  schema: z.ZodType;
  /** The run's value. It throws if the wish would loosen the server's. */
  grant(key: string, wish: unknown, ofServer: unknown): unknown;
}

const RIGHTS: Record<CallerRight, Right> = {
  turnOn: {
    schema: z.boolean(),
    grant(key, wish, ofServer) {
      if (ofServer && !wish) throw new UsageError(`this server gives every run a ${key}`);
      return wish;
    },
  },
  add: {
    schema: z.array(nonBlank()),
    grant: (_key, wish, ofServer) => [...asList(ofServer), ...asList(wish)],
  },
  shorten: {
    schema: nonBlank(),
    grant(key, wish, ofServer) {
      const [time, limit] = [parseDuration(String(wish)), Number(ofServer)];
      if (time === undefined) {
        throw new UsageError(`${key}: expected a duration such as 10m, got "${oneLine(String(wish))}"`);
      }
      if (time > limit) throw new UsageError(`${key}: this server allows at most ${formatDuration(limit)}`);
      return time;
    },
  },
  chooseIfUnset: {
    // A value that starts with a dash could be taken for a flag of the agent's.
    schema: z.string().regex(/^\w\S*$/),
    grant(key, wish, ofServer) {
      if (ofServer === undefined || ofServer === wish) return wish;
      throw new UsageError(`this server's runs use the ${key} ${ofServer}`);
    },
  },
};

const OFFERED = rowsOf(SETTINGS).flatMap(([key, { mcp, fallback }]) =>
  mcp ? [{ key, fallback, help: mcp.help, right: RIGHTS[mcp.right] }] : [],
);

export const WISHES_SHAPE: Record<string, z.ZodType> = Object.fromEntries(
  OFFERED.map(({ key, help, right }) => [key, right.schema.optional().describe(help)]),
);

/** The flags that grant a caller's wishes. One that would loosen the server's settings is a `UsageError`. */
export function grantWishes(settings: Settings, wishes: Record<string, unknown>): SettingsInput {
  const inForce = { ...settings, worktree: settings.worktree || settings.base !== undefined };
  return Object.fromEntries(
    OFFERED.filter(({ key }) => wishes[key] !== undefined).map(({ key, fallback, right }) => [
      key,
      right.grant(key, wishes[key], inForce[key] ?? fallback),
    ]),
  );
}
