import type { Command } from 'commander';
import { createBacklog } from '../../backlog/create.js';
import type { LimitsInput } from '../../backlog/limits.js';
import { readListFile, STDIN_LIST } from '../../backlog/lists/file.js';
import type { ListOptions } from '../../backlog/lists/read.js';
import { previewBacklog } from '../../backlog/night/preview.js';
import { renderList, renderPrompt } from '../../backlog/report/dry-run.js';
import type { FleetInput } from '../../backlog/temporal/fleet.js';
import { addConfigFlags, addSettingsFlags } from '../run-flags.js';
import { folderOf, printJson, printLine } from '../shared.js';
import { launchBacklog } from './launch.js';
import { addLaunchFlags } from './shared.js';

interface Options extends LimitsInput, ListOptions, FleetInput {
  into?: string;
  again?: boolean;
  rehearsal?: boolean;
  config?: string;
  configRef?: string;
  dryRun?: boolean;
  show?: string;
  detach?: boolean;
  json?: boolean;
}

export function defineRun(command: Command): void {
  addLaunchFlags(command)
    .argument('<file>', 'the list, or - for standard input')
    .option(
      '--into <branch>',
      'the branch to merge into (default: the one that still waits, or a new chaperone/backlog-ID)',
    )
    .option('--again', 'forget what earlier backlogs did of this list')
    .option('--in-order', 'each task needs the one before it')
    .option('--tag <name>', "which of Task Master's tags to take (default: master)")
    .option('--dry-run', 'print the tasks, their order and what is skipped, and start nothing')
    .option('--show <task>', "print the text that this task's agent would get, and start nothing")
    .option('--temporal <address>', 'hand the runs to workers, through this Temporal server')
    .option('--remote <name>', 'the git remote over which code travels to them (default: origin)')
    .option('--heartbeat-timeout <duration>', 'until a silent worker loses its job (default: 60s)');
  const readFlags = addSettingsFlags(addConfigFlags(command), { mode: 'backlog' });
  command.action(async (file: string, options: Options) => {
    const project = folderOf(command);
    const list = await (file === '-' ? readListFile(STDIN_LIST, project, process.stdin) : readListFile(file, project));
    const request = { ...options, project, list, flags: readFlags() };
    if (!options.dryRun && options.show === undefined) {
      await launchBacklog(await createBacklog(request, process.env), options);
      return;
    }
    const preview = await previewBacklog(request, process.env);
    if (options.json) printJson(preview);
    else printLine(options.show === undefined ? renderList(preview) : renderPrompt(preview));
  });
}
