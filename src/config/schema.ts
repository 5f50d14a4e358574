import * as z from 'zod';
import type { Environment } from '../core/layout.js';
import type { GuardianSettings, WatchdogSettings } from '../core/settings.js';
import { type DestinationSetting, destinationSchema } from './notify.js';
import { isMapping } from './problem.js';
import { hostPattern, portNumber, variableName } from './sandbox.js';
import { describeSetting, rowsOf, type Setting, type ValueType } from './setting.js';
import { type FlagSettings, GUARDIAN, SETTINGS, WATCHDOG_STAGES } from './table.js';
import { type DurationOptions, duration, listOf, nonBlank, textOrNumber } from './values.js';
import { expandVariables } from './variables.js';

/** What one source of settings says. A key without a value says nothing. */
export type Layer = Sparse<FlagSettings> & {
  guardian?: Sparse<GuardianSettings> | null;
  watchdog?: { stages?: Sparse<WatchdogSettings['stages']> | null } | null;
};
type Sparse<T> = { [Key in keyof T]?: T[Key] | null };

const SCHEMAS: Record<ValueType, (setting: Setting, time: DurationOptions) => z.ZodType> = {
  switch: () => z.boolean(),
  switchOrAuto: () => z.union([z.boolean(), z.enum(['auto'])]),
  count: () => z.int().min(0),
  countFrom1: () => z.int().min(1),
  countFrom2: () => z.int().min(2),
  amount: () => z.number().positive(),
  size: () => z.number().min(0),
  percent: () => z.number().positive().max(100),
  duration: ({ mayBeZero }, time) => duration({ ...time, mayBeZero }),
  choice: ({ choices = [] }) => z.enum(choices.map(String)),
  text: nonBlank,
  path: nonBlank,
  policy: nonBlank,
  program: nonBlank,
  texts: () => listOf(nonBlank()),
  paths: () => listOf(nonBlank()),
  checks: () =>
    z.union([nonBlank(), z.array(nonBlank()), z.literal(false)]).transform((value) => (value ? [value].flat() : [])),
  models: () => listOf(nonBlank()).transform((names) => names.flatMap((name) => name.match(/[^,\s]+/g) ?? [])),
  arguments: () => listOf(textOrNumber()),
  hosts: () => listOf(hostPattern()),
  variables: () => listOf(variableName()),
  ports: () => listOf(portNumber()),
};

function optional<T>(schema: z.ZodType<T>, description: string): z.ZodType<T | null | undefined> {
  return schema.nullish().describe(description);
}

/** For each key, the function that builds its schema. */
type Builders = Record<string, () => z.ZodType>;

function buildersOf(table: Record<string, Setting>, time: DurationOptions): Builders {
  return Object.fromEntries(
    rowsOf(table).map(([key, row]) => [key, () => optional(SCHEMAS[row.type](row, time), describeSetting(row))]),
  );
}

function layerBuilders(time: DurationOptions, stageTime: DurationOptions): Builders {
  const stages = (): z.ZodType => z.strictObject(build(buildersOf(WATCHDOG_STAGES, stageTime)));
  return {
    ...buildersOf(SETTINGS, time),
    guardian: () => optional(z.strictObject(build(buildersOf(GUARDIAN, time))), 'Thresholds of the detectors.'),
    watchdog: () =>
      optional(
        z.strictObject({ stages: optional(stages(), 'How long each stage may take before the watchdog reports it.') }),
        'Limits that `chaperone watchdog` applies.',
      ),
  };
}

/**
 * Building every key's schema would take a tenth of a run's start, so only those that `data` has are built. With an
 * unknown key all are, since its message suggests the nearest.
 */
function build(builders: Builders, data?: unknown): Record<string, z.ZodType> {
  const needsAll = !isMapping(data) || Object.keys(data).some((key) => !Object.hasOwn(builders, key));
  const needed = Object.entries(builders).filter(([key]) => needsAll || key in data);
  return Object.fromEntries(needed.map(([key, builder]) => [key, builder()]));
}

// The compiler has matched each row's type with its field, so the schemas below give what `Layer` says.

/** The keys of a settings file, for the tasks of a list. */
export function layerShape(): Record<keyof Layer, z.ZodType> {
  return build(layerBuilders({}, {})) as Record<keyof Layer, z.ZodType>;
}

/** For these flags, or options of the library. */
export function overridesSchema(data: unknown): z.ZodType<Layer> {
  const time = { milliseconds: true };
  return z.strictObject(build(layerBuilders(time, time), data));
}

/** For a file with this data, or by default for any. A file that holds only comments is null. */
export function fileSchema(
  env: Environment,
  data?: unknown,
): z.ZodType<(Layer & { notify?: DestinationSetting[] | null }) | null> {
  const builders: Builders = {
    ...layerBuilders({}, { expand: (text) => expandVariables(text, env) }),
    notify: () => optional(listOf(destinationSchema()), 'Where notices go. ${NAME} reads the environment.'),
  };
  return z.strictObject(build(builders, data)).nullable();
}

/** For editors. */
export function settingsJsonSchema(): object {
  return { title: 'Chaperone settings', ...z.toJSONSchema(fileSchema({}), { io: 'input', target: 'draft-7' }) };
}
