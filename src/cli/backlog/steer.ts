import type { Command } from 'commander';
import { type Reopening, reopenBacklog, stopBacklog } from '../../backlog/steer.js';
import type { SettingKey } from '../../config/table.js';
import { addSettingsFlags } from '../run-flags.js';
import { launchBacklog } from './launch.js';
import { addLaunchFlags, BACKLOG_ARGUMENT, namedBacklog, printBacklog, warnOfChange } from './shared.js';

const FIXED_AT_START: SettingKey[] = ['worktree', 'base', 'artifacts'];

export function defineSteering(backlog: Command): void {
  backlog
    .command('stop')
    .description('end its runs; `resume` goes on from there')
    .argument(...BACKLOG_ARGUMENT)
    .option('--json', 'print the result as JSON')
    .action(async (name: string | undefined, { json }: { json?: boolean }, command: Command) =>
      printBacklog(await stopBacklog(namedBacklog(command, name), process.env), json),
    );

  const resume = addLaunchFlags(backlog.command('resume'))
    .description('go on after a stop, a pause, a kill or a reboot')
    .argument(...BACKLOG_ARGUMENT)
    .option(
      '--retry <id>',
      'try this task again, or bring it back after a drop; repeatable',
      (id: string, ids: string[] = []) => [...ids, id],
    );
  const readFlags = addSettingsFlags(resume, { mode: 'backlog', except: FIXED_AT_START });
  resume.action(async (name: string | undefined, options: Reopening & { detach?: boolean; json?: boolean }) => {
    const backlog = await reopenBacklog(namedBacklog(resume, name), { ...options, flags: readFlags() }, process.env);
    for (const path of backlog.changedFiles) warnOfChange(path, 'Every task gets the file as it is now.');
    await launchBacklog(backlog, options);
  });
}
