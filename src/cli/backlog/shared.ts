import type { Command } from 'commander';
import { findBacklog } from '../../backlog/query.js';
import { renderBacklogText } from '../../backlog/report/text.js';
import type { BacklogFolder } from '../../backlog/store.js';
import { stateFolder } from '../../config/folders.js';
import type { BacklogResult } from '../../core/backlog.js';
import { number } from '../run-flags.js';
import { folderOf, printJson, printLine, useColor } from '../shared.js';

/** `backlog report` shows them all. */
const SHOWN_OF_A_KIND = 25;

export const BACKLOG_ARGUMENT = ['[backlog]', "a backlog's id or its start; by default this project's latest"] as const;

export function namedBacklog(command: Command, name: string | undefined): BacklogFolder {
  return findBacklog(stateFolder(process.env), name, folderOf(command));
}

export function addLimitFlags(command: Command): Command {
  return command
    .option('--jobs <n>', 'tasks under way at a time (2)', number)
    .option('--attempts <n>', 'how often a task may start afresh, the first time included (1)', number)
    .option('--max-total-cost <usd>', 'the budget for all the tasks together', number)
    .option('--merge-batch <n>', 'check up to this many passing tasks together (1)', number)
    .option('--detach', "return at once with the backlog's id")
    .option('--json', 'print the result as JSON');
}

export function printBacklog(result: BacklogResult, json: boolean | undefined): void {
  if (json) printJson(result);
  else printLine(renderBacklogText(result, { color: useColor(process.stdout), limit: SHOWN_OF_A_KIND }));
}

/** The flags of `run` that mean something else here, or have another default. */
export function rewordFlags(command: Command): void {
  const descriptions: Record<string, string> = {
    '--strict': 'no PASS if nothing changed, or if tests were weakened (the default)',
    '--on-escalate': 'stop, wait or defer (defer)',
    '--timeout': 'for each run (40m)',
    '--max-cost': 'end each run at this cost',
    '--worktree': 'each task has one anyway',
    '--base': 'start a new branch at this git ref (HEAD)',
    '--sandbox': 'confine commands, checks and setup (the default, where it works)',
    '--artifacts': "where the backlog's reports go",
  };
  for (const option of command.options) option.description = descriptions[option.long ?? ''] ?? option.description;
}
