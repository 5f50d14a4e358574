// What a row of the table of settings can say, and how it reads to a person.
import { formatDuration } from '../core/duration.js';

/** The ways to start runs. Each may have defaults of its own. */
export type Mode = 'run' | 'backlog' | 'plan' | 'action';

type NumberType = 'count' | 'countFrom1' | 'countFrom2' | 'amount' | 'size' | 'percent' | 'duration';
type TextType = 'text' | 'path' | 'policy' | 'program' | 'choice';
type TextListType = 'texts' | 'paths' | 'checks' | 'models' | 'arguments' | 'hosts' | 'variables';

/** `schema.ts` says what each type accepts. */
export type ValueType = 'switch' | 'switchOrAuto' | NumberType | TextType | TextListType | 'ports';

type TypeFor<Value> = [Value] extends [boolean]
  ? 'switch'
  : [Value] extends [number]
    ? NumberType
    : [Value] extends [string]
      ? TextType
      : [Value] extends [number[]]
        ? 'ports'
        : [Value] extends [boolean | 'auto']
          ? 'switchOrAuto'
          : TextListType;

/** What an MCP caller may do to a setting. None of these loosens the server's terms. */
export type CallerRight = 'turnOn' | 'add' | 'shorten' | 'chooseIfUnset';

export interface Setting<Value = unknown> {
  type: ValueType;
  /** The words that a `choice` takes. */
  choices?: Value[];
  /** A `duration` that `0s` turns off. */
  mayBeZero?: boolean;
  /** What the help calls the flag's value. */
  placeholder?: string;
  /** A phrase for the help, the schema and the action. */
  help: string;
  /** Other words for the help of `backlog run` and `worker`. */
  inBacklog?: { help?: string; defaultInWords?: string };
  /** Other words for the help of `backlog plan`. */
  inPlan?: { help?: string; defaultInWords?: string };
  /** Gives the flag a `--no-` form, with this help. */
  negation?: string;
  /** The settings hold this unless a file or a flag says otherwise. */
  default?: Value;
  /** A default that the settings do not hold, since something else may decide first. */
  fallback?: Value;
  /** The default in words, where it is not just one value. */
  defaultInWords?: string;
  /** Overrules `default` in these modes. A file or a flag still overrules it, but in the action only an input does. */
  defaultIn?: Partial<Record<Mode, Value>>;
  /** Makes it an input of the GitHub action. */
  action?: true;
  /** Makes it an argument of the MCP tool `start_run`. */
  mcp?: { right: CallerRight; help: string };
}

/** A row for each field, of a type that fits it. A field that is always there needs a default. */
export type Table<Values> = {
  [Key in keyof Values]-?: Setting<NonNullable<Values[Key]>> & {
    type: TypeFor<NonNullable<Values[Key]>>;
  } & (undefined extends Values[Key] ? unknown : { default: Values[Key] });
};

const REPEATABLE: ValueType[] = ['texts', 'paths', 'checks', 'arguments', 'hosts', 'variables', 'ports'];

/** Whether the flag can be given several times, each time with one item. */
export function isRepeatable({ type }: Setting): boolean {
  return REPEATABLE.includes(type);
}

/** Whether the flag takes no value. */
export function isSwitch({ type }: Setting): boolean {
  return type === 'switch' || type === 'switchOrAuto';
}

export function rowsOf<Key extends string>(table: Record<Key, Setting>): [Key, Setting][] {
  return Object.entries<Setting>(table) as [Key, Setting][];
}

/** `fixRounds` is `fix-rounds` as a flag and as an input of the action. */
export function dashed(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** The words that a mode has in place of the usual ones. */
export function wordsIn({ inBacklog, inPlan }: Setting, mode: Mode): Setting['inBacklog'] {
  return mode === 'backlog' ? inBacklog : mode === 'plan' ? inPlan : undefined;
}

/** The default as a user would write it. Undefined where there is none, or an empty list. */
export function describeDefault(setting: Setting, mode: Mode = 'run'): string | undefined {
  const inWords = wordsIn(setting, mode)?.defaultInWords ?? setting.defaultInWords;
  if (inWords !== undefined) return inWords;
  const value = setting.defaultIn?.[mode] ?? setting.default ?? setting.fallback ?? '';
  return setting.type === 'duration' ? formatDuration(Number(value)) : String(value) || undefined;
}

/** The help and the default as sentences, for a schema. */
export function describeSetting(setting: Setting): string {
  const byDefault = describeDefault(setting);
  return asSentence(setting.help) + (byDefault === undefined ? '' : ` Default: ${byDefault}.`);
}

export function asSentence(phrase: string): string {
  return `${phrase.charAt(0).toUpperCase()}${phrase.slice(1)}.`;
}
