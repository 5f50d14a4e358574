import { type Command, InvalidArgumentError } from 'commander';
import { stateFolder } from '../config/folders.js';
import type { Control } from '../core/events.js';
import { statusOf } from '../core/status.js';
import type { RunFolder } from '../journal/folders.js';
import { workerOf } from '../runs/elsewhere.js';
import { lookAt, markCollected, untilEnded } from '../runs/follow.js';
import { closeIfLost } from '../runs/lost.js';
import { findRun, findWorkingRun } from '../runs/query.js';
import { steerRun } from '../runs/steer.js';
import { folderOf, printJson, printLine } from './shared.js';

export const RUN_ARGUMENT = ['[run]', "a run's id or its start; by default this project's latest"] as const;

export function namedRun(command: Command, name: string | undefined): RunFolder {
  return findRun(stateFolder(process.env), name, folderOf(command));
}

export function namedWorkingRun(command: Command, name: string | undefined): RunFolder {
  return findWorkingRun(stateFolder(process.env), name, folderOf(command));
}

/** Carries out a command on a live run, and says how the run stands after it. */
export async function steer(command: Command, name: string | undefined, control: Control, done: string): Promise<void> {
  const folder = namedRun(command, name);
  await closeIfLost(folder, process.env);
  const worker = workerOf(folder);
  await steerRun(folder, control);
  if (worker !== undefined)
    return command.opts().json ? printJson({ runId: folder.id, worker }) : printLine(`Run ${folder.id}: ${done}`);
  const view = await (control.action === 'stop' ? untilEnded : lookAt)(folder, process.env);
  markCollected(folder, view);
  if (command.opts().json) printJson(statusOf(view, Date.now()));
  else printLine(`Run ${folder.id}: ${done}`);
}

/** Defines a command that takes nothing but a run. */
export function defineSteering(command: Command, action: 'pause' | 'nudge' | 'restart' | 'stop', done: string): void {
  command
    .argument(...RUN_ARGUMENT)
    .option('--json', "print the run's status as JSON")
    .action((name?: string) => steer(command, name, { action }, done));
}

export function addAnswerFlags(command: Command): Command {
  return command
    .argument(...RUN_ARGUMENT)
    .option('--call <id>', 'answer only this call, as `status` numbers it; by default the oldest', callArgument)
    .option('-m, --message <text>', 'tell the agent this too, or answer its question')
    .option('--json', "print the run's status as JSON");
}

function callArgument(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a call's number.");
  return Number(text);
}
