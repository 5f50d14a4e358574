import type { Command } from 'commander';
import { createBacklog } from '../../backlog/create.js';
import { DEFAULT_LIMITS, type LimitsInput, withLimits } from '../../backlog/limits.js';
import { readListFile } from '../../backlog/lists/file.js';
import { startOrder } from '../../backlog/lists/order.js';
import { type List, type ListOptions, readList } from '../../backlog/lists/read.js';
import { renderList } from '../../backlog/report/text.js';
import type { FleetInput } from '../../backlog/temporal/fleet.js';
import { addConfigFlags, addSettingsFlags } from '../run-flags.js';
import { folderOf, printJson, printLine } from '../shared.js';
import { launchBacklog } from './launch.js';
import { addLaunchFlags } from './shared.js';

interface Options extends LimitsInput, ListOptions, FleetInput {
  into?: string;
  rehearsal?: boolean;
  config?: string;
  configRef?: string;
  dryRun?: boolean;
  detach?: boolean;
  json?: boolean;
}

export function defineRun(command: Command): void {
  addLaunchFlags(command)
    .argument('<file>', 'the list, or - for standard input')
    .option('--into <branch>', 'the branch to merge into (default: chaperone/backlog-ID, from HEAD)')
    .option('--in-order', 'each task needs the one before it')
    .option('--tag <name>', "which of Task Master's tags to take (default: master)")
    .option('--dry-run', 'print the tasks and their order, and start nothing')
    .option('--temporal <address>', 'hand the runs to workers, through this Temporal server')
    .option('--remote <name>', 'the git remote over which code travels to them (default: origin)')
    .option('--heartbeat-timeout <duration>', 'until a silent worker loses its job (default: 60s)');
  const readFlags = addSettingsFlags(addConfigFlags(command), { mode: 'backlog' });
  command.action(async (file: string, options: Options) => {
    const project = folderOf(command);
    const list = await (file === '-' ? readListFile('stdin', project, process.stdin) : readListFile(file, project));
    if (options.dryRun) {
      withLimits(DEFAULT_LIMITS, options);
      printList(readList(list.name, list.bytes, options), options.json);
      return;
    }
    await launchBacklog(await createBacklog({ ...options, project, list, flags: readFlags() }, process.env), options);
  });
}

function printList(list: List, json: boolean | undefined): void {
  const tasks = startOrder(list.tasks).map(({ id, title, needs, done, text }) => ({
    id,
    title,
    needs,
    state: done ? 'done' : 'waiting',
    runs: [],
    commit: null,
    text,
  }));
  if (json) printJson({ format: list.format, introduction: list.introduction, warnings: list.warnings, tasks });
  else printLine(renderList(list));
}
