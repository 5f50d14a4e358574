import type { Command } from 'commander';
import { stateFolder } from '../config/folders.js';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { Result } from '../core/result.js';
import { prefixOf } from '../core/snapshots.js';
import { runFolder } from '../journal/folders.js';
import { readView } from '../journal/read.js';
import { interruptSignal } from '../process/interrupts.js';
import { publishToGithub } from '../report/github.js';
import type { RunHost, RunRequest } from '../run/request.js';
import { keepHeapSmall } from '../system/heap.js';
import { showProgress } from './progress.js';
import { printResult } from './results.js';
import { printJson, printLine } from './shared.js';
import { joinTerminal, needTerminal } from './terminal.js';

export interface LaunchOptions {
  interactive?: boolean;
  detach?: boolean;
  json?: boolean;
}

export function addLaunchFlags(command: Command): Command {
  return command
    .option('-i, --interactive', "show the agent's own UI in this terminal")
    .option('--detach', "return at once with the run's id")
    .option('--json', 'print the result as JSON');
}

/** Starts a run in the way that the flags ask, and prints what comes of it. */
export async function launch(
  request: RunRequest,
  options: LaunchOptions,
  env: Environment = process.env,
): Promise<void> {
  if (options.detach && options.interactive) throw new UsageError('-i and --detach contradict each other');
  if (options.detach) {
    const { runId, terms } = await (await import('../run/detach/start.js')).startDetached(request, env);
    process.stderr.write(`${terms}\n`);
    if (options.json) printJson({ runId });
    else printLine(runId);
    if (!options.json) process.stderr.write(`Started. Follow it with: chaperone wait ${runId}\n`);
    return;
  }
  const result = await runHere(request, options.interactive === true, env);
  const findPrefix = (): string => prefixOf(readView(runFolder(stateFolder(env), result.runId))?.baseline);
  publishToGithub(result, env, (line) => process.stderr.write(`${line}\n`), findPrefix);
  printResult(result, options.json);
}

export async function runHere(
  request: RunRequest,
  interactive: boolean,
  env: Environment,
  checkList?: RunHost['checkList'],
): Promise<Result> {
  if (interactive) needTerminal('-i');
  const signal = interruptSignal();
  const { superviseRequest } = await import('../run/supervise.js');
  keepHeapSmall();
  const progress = showProgress(interactive);
  let enter = (): void => {};
  let leave = (): void => {};
  try {
    return await superviseRequest(request, {
      env,
      signal,
      checkList,
      ...(interactive && {
        onConsole(console): void {
          enter = (): void => {
            enter = (): void => {};
            progress.hold();
            leave = joinTerminal(console);
          };
        },
      }),
      onEvent(event, view): void {
        // The terminal is the agent's from its start until the person leaves it.
        if (event.type === 'prepared') enter();
        if (event.type === 'verdict' || (event.type === 'stage' && event.stage === 'verify')) {
          leave();
          progress.release();
        }
        progress.show(event, view);
      },
    });
  } finally {
    leave();
    progress.close();
  }
}
