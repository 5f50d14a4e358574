import { Command, CommanderError } from 'commander';
import { readManifest } from '../config/package.js';
import { codeOf, messageOf, UsageError } from '../core/errors.js';
import { EXIT_CODES } from '../core/verdict.js';
import { inert } from '../report/inert.js';
import type { CommandEntry } from './command-entry.js';

async function parse(commands: CommandEntry[], args: string[]): Promise<void> {
  const program = new Command('chaperone')
    .description('Leave a coding agent alone with a task, and trust what comes back.')
    .version(readManifest().version)
    .option('-C <dir>', 'work as if started in this folder')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(inert(text).replace(/^error:/, 'chaperone:')) })
    .exitOverride();

  // Only a command that may be meant is loaded, so that each starts as fast as if it were alone.
  for (const { name, group, summary, load } of commands) {
    const command = program.command(name).description(summary).helpGroup(group);
    if (args.includes(name)) (await load()).define(command);
  }
  await program.parseAsync(args, { from: 'user' });
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_CODES.usage;
  process.stderr.write(`chaperone: ${inert(describeError(error))}\n`);
  return error instanceof UsageError ? EXIT_CODES.usage : EXIT_CODES.ESCALATE;
}

/** The message of a user's mistake or of a system call stands alone. Any other says what kind of error it is. */
function describeError(error: unknown): string {
  if (error instanceof UsageError || codeOf(error) !== undefined) return messageOf(error);
  return `unexpected error: ${String(error).replace(/^Error: /, '')}`;
}

/** Carries out this process's command line, and sets its exit code. */
export function startProgram(commands: CommandEntry[]): void {
  // Node would print a stack trace and exit 1, which means FAIL. A live run is closed by its reaper.
  process.on('uncaughtException', (error) => process.exit(exitCodeFor(error)));

  // A reader that went away must not end a run.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  // With a promise that never settles, Node would exit 0, which means PASS.
  let isOver = false;
  process.on('exit', () => {
    if (!isOver) process.exitCode = EXIT_CODES.ESCALATE;
  });

  parse(commands, process.argv.slice(2))
    .catch((error: unknown) => {
      process.exitCode = exitCodeFor(error);
    })
    .finally(() => {
      isOver = true;
    });
}
