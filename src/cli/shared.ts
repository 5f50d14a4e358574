import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseDuration } from '../core/duration.js';
import { realFolder } from '../system/real-folder.js';

/** The folder that `-C` names, or the current one. */
export function folderOf(command: Command): string {
  return realFolder(command.optsWithGlobals<{ C?: string }>().C ?? '.');
}

export function durationArgument(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError('Expected a duration such as 90s, 5m or 1h30m.');
  return milliseconds;
}

export function formatOption(formats: string[]): Option {
  return new Option('--format <format>', 'the form to print').choices(formats).default('text').conflicts('json');
}

/** CI runners obey `##[` anywhere in a line. Escaped, it is the same JSON. */
export function jsonText(value: unknown, indent = 0): string {
  return JSON.stringify(value, null, indent).replace(/##(?=\w*\[)/g, '#\\u0023');
}

export function printJson(value: unknown): void {
  printLine(jsonText(value, 2));
}

export function printLine(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function useColor(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}
