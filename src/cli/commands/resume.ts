import type { Command } from 'commander';
import { UsageError } from '../../core/errors.js';
import type { ResumedRun } from '../../run/request.js';
import { lookAt, markCollected } from '../../runs/follow.js';
import { addLaunchFlags, type LaunchOptions, launch } from '../launch.js';
import { namedRun, RUN_ARGUMENT, steer } from '../named-run.js';
import { addSettingsFlags } from '../run-flags.js';

type Options = LaunchOptions & Omit<ResumedRun, 'resume' | 'flags'>;

export function define(command: Command): void {
  command
    .argument(...RUN_ARGUMENT)
    .option('-m, --message <text>', 'tell the agent what more to do, whatever the verdict was')
    .option('--fresh', 'start a new conversation, told what has been done')
    .option('--simplify', 'ask for the smallest useful part')
    .option('--approve', 'let the escalated call run once')
    .option('--accept-changes', 'take the protected files as they now are');
  const readFlags = addSettingsFlags(command, { except: ['worktree', 'base'] });
  addLaunchFlags(command).action(async (name: string | undefined, options: Options) => {
    const folder = namedRun(command, name);
    const view = await lookAt(folder, process.env);
    if (options.message?.trim() === '') throw new UsageError('-m needs a message');
    if (!view.closed) {
      if (options.message)
        throw new UsageError(`run ${folder.id} is still live. Use \`chaperone send ${folder.id} MESSAGE\`.`);
      if (Object.keys(options).some((key) => key !== 'json')) {
        throw new UsageError(`run ${folder.id} is still live, and those flags are for a run that has ended`);
      }
      return steer(command, folder.id, { action: 'resume' }, 'going on.');
    }
    markCollected(folder, view);
    const { message, fresh, simplify, approve, acceptChanges } = options;
    const interactive = options.interactive ?? (view.started.interactive && !options.detach && process.stdin.isTTY);
    const request = { resume: folder.id, flags: readFlags(), message, fresh, simplify, approve, acceptChanges };
    if (view.started.listFile === undefined) await launch(request, { ...options, interactive });
    else await (await import('../backlog/plan.js')).resumePlan(request, options);
  });
}
