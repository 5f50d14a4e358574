import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  dashed,
  describeDefault,
  isRepeatable,
  isSwitch,
  type Mode,
  rowsOf,
  type Setting,
  type ValueType,
  wordsIn,
} from '../config/setting.js';
import { SETTINGS, type SettingKey } from '../config/table.js';
import { UsageError } from '../core/errors.js';
import type { SettingsInput } from '../core/settings.js';

const NUMERIC: ValueType[] = ['count', 'countFrom1', 'countFrom2', 'amount', 'size', 'percent', 'ports'];

export function number(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError('Expected a number.');
  return Number(text);
}

/** Adds the flags that say where the settings are read from. */
export function addConfigFlags(command: Command): Command {
  return command
    .option('--config <file>', 'settings to read in place of chaperone.yaml')
    .option('--config-ref <ref>', 'take the policy and settings from this git ref');
}

interface FlagChoice {
  /** Whose defaults the help shows. */
  mode?: Mode;
  except?: SettingKey[];
}

/** Adds the flags that are settings, and returns the function that reads them. */
export function addSettingsFlags(
  command: Command,
  { mode = 'run', except = [] }: FlagChoice = {},
): () => SettingsInput {
  const rows = rowsOf(SETTINGS).filter(([key]) => !except.includes(key));
  for (const [key, setting] of rows) {
    command.addOption(optionFor(key, setting, mode));
    if (setting.negation === undefined) continue;
    command.addOption(new Option(`--no-${dashed(key)}`, setting.negation));
    if (isRepeatable(setting)) refuseBoth(command, dashed(key));
  }
  return () => {
    const values = command.opts();
    return Object.fromEntries(rows.flatMap(([key]) => (values[key] === undefined ? [] : [[key, values[key]]])));
  };
}

/** Commander is given no default, since a flag that is left out must not overrule a settings file. */
export function optionFor(key: string, setting: Setting, mode: Mode = 'run'): Option {
  const placeholder = setting.choices?.join('|') ?? setting.placeholder;
  const flags = `--${dashed(key)}${isSwitch(setting) ? '' : ` <${placeholder}>`}`;
  const option = new Option(flags, helpFor(setting, mode));
  const read = NUMERIC.includes(setting.type) ? number : String;
  if (isRepeatable(setting)) return option.argParser<unknown[]>((text, earlier) => [...(earlier || []), read(text)]);
  return read === number ? option.argParser(number) : option;
}

function helpFor(setting: Setting, mode: Mode): string {
  const help = wordsIn(setting, mode)?.help ?? setting.help;
  const byDefault = describeDefault(setting, mode);
  const isWorthSaying = byDefault !== undefined && byDefault !== 'false';
  return `${help}${isRepeatable(setting) ? '; repeatable' : ''}${isWorthSaying ? ` (default: ${byDefault})` : ''}`;
}

/** Of a switch and its negation the last one wins, but here that would drop the values that the user gave. */
function refuseBoth(command: Command, name: string): void {
  const given = new Set<string>();
  for (const flag of [name, `no-${name}`]) {
    command.on(`option:${flag}`, () => {
      if (given.add(flag).size > 1) throw new UsageError(`--${name} and --no-${name} contradict each other`);
    });
  }
}
