import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { parseDuration } from '../core/duration.js';
import { UsageError } from '../core/errors.js';

/** The folder that `-C` names, or the current one. */
export function folderOf(command: Command): string {
  const folder = resolve(command.optsWithGlobals<{ C?: string }>().C ?? '.');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`no such folder: ${folder}`);
  return realpathSync(folder);
}

export function durationArgument(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError('Expected a duration such as 90s, 5m or 1h30m.');
  return milliseconds;
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function printLine(text: string): void {
  process.stdout.write(`${text}\n`);
}
