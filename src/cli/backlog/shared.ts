import type { Command } from 'commander';
import { findChangedFiles } from '../../backlog/changed-files.js';
import { LIMITS } from '../../backlog/limits.js';
import { findBacklog } from '../../backlog/query.js';
import { renderBacklogText } from '../../backlog/report/text.js';
import { type BacklogFolder, readBacklog } from '../../backlog/store.js';
import { stateFolder } from '../../config/folders.js';
import { rowsOf } from '../../config/setting.js';
import type { BacklogResult } from '../../core/backlog.js';
import type { Environment } from '../../core/layout.js';
import { inertLine } from '../../report/inert.js';
import { optionFor } from '../run-flags.js';
import { folderOf, printJson, printLine, useColor } from '../shared.js';

/** `backlog report` shows them all. */
const SHOWN_OF_A_KIND = 25;

export const BACKLOG_ARGUMENT = ['[backlog]', "a backlog's id or its start; by default this project's latest"] as const;

export function namedBacklog(command: Command, name: string | undefined): BacklogFolder {
  return findBacklog(stateFolder(process.env), name, folderOf(command));
}

/** The flags that `run` and `resume` share, apart from the settings. */
export function addLaunchFlags(command: Command): Command {
  for (const [key, limit] of rowsOf(LIMITS)) command.addOption(optionFor(key, limit));
  return command
    .option('--rehearsal', 'first try the setup and the checks in a copy of the project (default)')
    .option('--no-rehearsal', 'start the tasks at once, as when they are to make what the checks need')
    .option('--detach', "return at once with the backlog's id")
    .option('--json', 'print the result as JSON');
}

export function printBacklog(result: BacklogResult, json: boolean | undefined): void {
  if (json) printJson(result);
  else printLine(renderBacklogText(result, { color: useColor(process.stdout), limit: SHOWN_OF_A_KIND }));
}

/** Tells the person, before they resume a backlog, what that would accept. An agent may have made the change. */
export function warnOfChangedFiles(folder: BacklogFolder, { tasks }: BacklogResult, env: Environment): void {
  if (tasks.every(({ state }) => state === 'merged' || state === 'done')) return;
  for (const path of findChangedFiles(readBacklog(folder), env)) {
    warnOfChange(path, 'Its runs do not see the change, but `backlog resume` would accept it.');
  }
}

export function warnOfChange(path: string, consequence: string): void {
  process.stderr.write(`Warning: ${inertLine(path, 500)} has changed since the backlog read it. ${consequence}\n`);
}
