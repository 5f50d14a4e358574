import type { Command } from 'commander';
import { askBacklog, throwIfRefused } from '../../backlog/ask.js';
import { coordinateDetached } from '../../backlog/detach.js';
import { readBacklogResult } from '../../backlog/query.js';
import { readBacklog } from '../../backlog/store.js';
import type { PlannedRequest, Wish } from '../../backlog/wishes.js';
import { inertLine } from '../../report/inert.js';
import { launchBacklog } from './launch.js';
import { namedBacklog, printBacklog, warnOfChange } from './shared.js';

interface Options {
  backlog?: string;
  detach?: boolean;
  json?: boolean;
}

export function defineRequests(backlog: Command): void {
  addFlags(backlog.command('reply'))
    .description("say something to a task's agent: an answer, a hint, or a change to merged work")
    .argument('<task>', "the task's id")
    .argument('<text...>', 'what to say')
    .action((task: string, words: string[], options: Options, command: Command) =>
      ask(command, { kind: 'reply', task, text: words.join(' ') }, options),
    );

  addFlags(backlog.command('drop'))
    .description('take tasks off the branch, with those that need them')
    .argument('<tasks...>', 'their ids')
    .action((tasks: string[], options: Options, command: Command) => ask(command, { kind: 'drop', tasks }, options));

  addFlags(backlog.command('update'))
    .description('move the branch onto the newest commit of the branch that it started from')
    .option('--onto <branch>', 'another branch to move it onto')
    .action((options: Options & { onto?: string }, command: Command) =>
      ask(command, { kind: 'update', onto: options.onto }, options),
    );
}

function addFlags(command: Command): Command {
  return command
    .option('--backlog <id>', "a backlog's id or its start (default: this project's latest)")
    .option('--detach', 'return at once, while the backlog does the work')
    .option('--json', "print the backlog's status as JSON");
}

async function ask(command: Command, wish: Wish, options: Options): Promise<void> {
  const { detach, json } = options;
  const folder = namedBacklog(command, options.backlog);
  const { requestId, reopened } = await askBacklog(folder, wish, { env: process.env, detach, onPlanned: announce });
  for (const path of reopened?.changedFiles ?? []) warnOfChange(path, 'Every task gets the file as it is now.');
  if (reopened && detach) await coordinateDetached(reopened, process.env);
  if (reopened && !detach) await launchBacklog(reopened, options);
  else printBacklog(readBacklogResult(folder), json);
  throwIfRefused(readBacklog(folder), requestId);
}

function announce({ intent, warnings }: PlannedRequest): void {
  for (const line of [intent, ...warnings.map((warning) => `Warning: ${warning}`)]) {
    process.stderr.write(`${inertLine(line, 1000)}\n`);
  }
}
