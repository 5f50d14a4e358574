import type { Argument, Command, Option } from 'commander';
import { PRESETS } from '../../core/settings.js';

export interface Candidate {
  value: string;
  description: string;
}

/** Each gives what is stored for the project in a folder, which is the one that `-C` names or the current one. */
export interface Listers {
  runs(folder: string): Candidate[];
  backlogs(folder: string): Candidate[];
  /** Those of the backlog with this name, or else of the latest. */
  tasks(folder: string, backlog: string | undefined): Candidate[];
}

/** Where the next word falls on a command line. */
interface Position {
  command: Command;
  /** The flag whose value it is. */
  option?: Option;
  /** How many of the command's arguments come before it. */
  operands: number;
  folder: string;
  /** The backlog that the words so far have named. */
  backlog?: string;
  isAfterDashes: boolean;
}

/** What could complete the last of `words`. It is all read from the commands' own definitions. */
export function candidatesFor(program: Command, words: string[], listers: Listers): Candidate[] {
  // Bash makes a word of the = in `--plan=auto`. The other shells leave it whole.
  const typed = words.at(-1) === '=' ? '' : (words.at(-1) ?? '');
  const earlier = words.slice(0, -1).filter((word) => word !== '=');
  const flag = /^(--[^=]+)=/.exec(typed)?.[1];
  const position = positionAfter(program, flag ? [...earlier, flag] : earlier);
  if (flag && !position.option) return [];
  return candidatesAt(position, typed, listers)
    .map((candidate) => (flag ? { ...candidate, value: `${flag}=${candidate.value}` } : candidate))
    .filter(({ value }) => value.startsWith(typed));
}

function positionAfter(program: Command, words: string[]): Position {
  const position: Position = { command: program, operands: 0, folder: '.', isAfterDashes: false };
  for (const word of words) {
    const { command, option, isAfterDashes } = position;
    if (option) {
      if (option.short === '-C') position.folder = word;
      if (option.long === '--backlog') position.backlog = word;
      position.option = undefined;
    } else if (!isAfterDashes && word.startsWith('-')) {
      position.isAfterDashes = word === '--';
      position.backlog = /^--backlog=(.+)/.exec(word)?.[1] ?? position.backlog;
      position.option = optionsOf(command).find(
        ({ long, short, required }) => required && [long, short].includes(word),
      );
    } else {
      const subcommand = command.commands.find((each) => each.name() === word);
      if (argumentAt(command, position.operands)?.name() === 'backlog') position.backlog = word;
      if (subcommand) position.command = subcommand;
      else if (word !== 'help' || command.commands.length === 0) position.operands++;
    }
  }
  return position;
}

function candidatesAt(position: Position, typed: string, listers: Listers): Candidate[] {
  const { command, option, operands, folder, backlog } = position;
  if (option?.long === '--backlog') return listers.backlogs(folder);
  if (option?.long === '--retry') return listers.tasks(folder, backlog);
  if (option) return plain(valuesOf(option));
  const flags = optionsOf(command).map(({ long, short = '', description }) => ({ value: long ?? short, description }));
  if (typed.startsWith('-') && !position.isAfterDashes) return flags;
  const subcommands = operands === 0 ? command.createHelp().visibleCommands(command) : [];
  if (subcommands.length > 0)
    return subcommands.map((each) => ({ value: each.name(), description: each.description() }));
  const argument = argumentAt(command, operands);
  if (argument === undefined) return flags;
  const name = argument.name();
  if (name === 'backlog') return listers.backlogs(folder);
  // The task of `chaperone run` is a text.
  if (/^tasks?$/.test(name) && command.parent?.name() === 'backlog') return listers.tasks(folder, backlog);
  return /^runs?\b/.test(name) ? listers.runs(folder) : plain(argument.argChoices ?? []);
}

function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  help.showGlobalOptions = true;
  return [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
}

function argumentAt({ registeredArguments }: Command, index: number): Argument | undefined {
  return registeredArguments[index] ?? registeredArguments.find(({ variadic }) => variadic);
}

/** A flag names its values as choices, or as in `<key|subscription>`. */
function valuesOf({ argChoices, long, flags }: Option): string[] {
  if (long === '--policy') return PRESETS;
  return argChoices ?? /<([\w-]+(?:\|[\w-]+)+)>/.exec(flags)?.[1]?.split('|') ?? [];
}

function plain(values: string[]): Candidate[] {
  return values.map((value) => ({ value, description: '' }));
}
