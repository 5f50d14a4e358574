import * as z from 'zod';
import type { Environment } from '../core/layout.js';
import type { GuardianSettings, WatchdogSettings } from '../core/settings.js';
import { type DestinationSetting, destinationSchema } from './notify.js';
import { hostPattern, portNumber, variableName } from './sandbox.js';
import { describeSetting, rowsOf, type Setting, type ValueType } from './setting.js';
import { type FlagSettings, GUARDIAN, SETTINGS, WATCHDOG_STAGES } from './table.js';
import { duration, listOf, nonBlank, textOrNumber } from './values.js';
import { expandVariables } from './variables.js';

/** What one source of settings says. A key without a value says nothing. */
export type Layer = Sparse<FlagSettings> & {
  guardian?: Sparse<GuardianSettings> | null;
  watchdog?: { stages?: Sparse<WatchdogSettings['stages']> | null } | null;
};
type Sparse<T> = { [Key in keyof T]?: T[Key] | null };

type Duration = z.ZodType<number>;

const SCHEMAS: Record<ValueType, (setting: Setting, time: Duration) => z.ZodType> = {
  switch: () => z.boolean(),
  count: () => z.int().min(0),
  countFrom1: () => z.int().min(1),
  countFrom2: () => z.int().min(2),
  amount: () => z.number().positive(),
  size: () => z.number().min(0),
  percent: () => z.number().positive().max(100),
  duration: (_setting, time) => time,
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

function shapeOf(table: Record<string, Setting>, time: Duration): Record<string, z.ZodType> {
  return Object.fromEntries(
    rowsOf(table).map(([key, row]) => [key, optional(SCHEMAS[row.type](row, time), describeSetting(row))]),
  );
}

type LayerShape = { [Key in keyof Layer]-?: z.ZodType<Layer[Key]> };

/** The compiler has matched each row's type with its field, so the schemas give what `Layer` says. */
export function layerShape(time: Duration, stageTime: Duration): LayerShape {
  const stages = z.strictObject(shapeOf(WATCHDOG_STAGES, stageTime));
  const watchdog = z.strictObject({
    stages: optional(stages, 'How long each stage may take before the watchdog reports it.'),
  });
  return {
    ...shapeOf(SETTINGS, time),
    guardian: optional(z.strictObject(shapeOf(GUARDIAN, time)), 'Thresholds of the detectors.'),
    watchdog: optional(watchdog, 'Limits that `chaperone watchdog` applies.'),
  } as LayerShape;
}

/** Flags, and the library's options. */
export function overridesSchema(): z.ZodType<Layer> {
  const time = duration({ milliseconds: true });
  return z.strictObject(layerShape(time, time));
}

/** A file that holds only comments is null. */
export function fileSchema(env: Environment): z.ZodType<(Layer & { notify?: DestinationSetting[] | null }) | null> {
  return z
    .strictObject({
      ...layerShape(duration(), duration({ expand: (text) => expandVariables(text, env) })),
      notify: optional(listOf(destinationSchema()), 'Where notices go. ${NAME} reads the environment.'),
    })
    .nullable();
}

/** For editors. */
export function settingsJsonSchema(): object {
  return { title: 'Chaperone settings', ...z.toJSONSchema(fileSchema({}), { io: 'input', target: 'draft-7' }) };
}
