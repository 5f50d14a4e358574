import type { Command } from 'commander';
import { openEndedRun } from '../../landing/ended-run.js';
import { refuseInsideRun } from '../../landing/only-a-person.js';
import { openRunPullRequest } from '../../pull-request/run.js';
import { namedWorkingRun, RUN_ARGUMENT } from '../named-run.js';
import { addPullRequestFlags, type PullRequestFlags, printPullRequest } from '../pull-request.js';
import { folderOf } from '../shared.js';

export function define(command: Command): void {
  addPullRequestFlags(command.argument(...RUN_ARGUMENT)).action(
    async (name: string | undefined, flags: PullRequestFlags) => {
      refuseInsideRun('pr', process.env);
      const run = await openEndedRun(namedWorkingRun(command, name), process.env);
      const options = { ...flags, folder: folderOf(command) };
      await printPullRequest((host) => openRunPullRequest(run, options, host), flags.json);
    },
  );
}
