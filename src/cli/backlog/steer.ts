import type { Command } from 'commander';
import { type Reopening, reopenBacklog, stopBacklog } from '../../backlog/steer.js';
import { launchBacklog } from './launch.js';
import { addLimitFlags, BACKLOG_ARGUMENT, namedBacklog, printBacklog, warnOfChange } from './shared.js';

export function defineSteering(backlog: Command): void {
  backlog
    .command('stop')
    .description('end its runs; `resume` goes on from there')
    .argument(...BACKLOG_ARGUMENT)
    .option('--json', 'print the result as JSON')
    .action(async (name: string | undefined, { json }: { json?: boolean }, command: Command) =>
      printBacklog(await stopBacklog(namedBacklog(command, name), process.env), json),
    );

  addLimitFlags(backlog.command('resume'))
    .description('go on after a stop, a pause, a kill or a reboot')
    .argument(...BACKLOG_ARGUMENT)
    .option(
      '--retry <id>',
      'try this task again, and free what it blocked; repeatable',
      (id: string, ids: string[] = []) => [...ids, id],
    )
    .action(
      async (name: string | undefined, options: Reopening & { detach?: boolean; json?: boolean }, command: Command) => {
        const backlog = await reopenBacklog(namedBacklog(command, name), options, process.env);
        for (const path of backlog.changedFiles) warnOfChange(path, 'New runs get the file as it is now.');
        await launchBacklog(backlog, options);
      },
    );
}
