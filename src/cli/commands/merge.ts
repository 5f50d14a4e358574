import type { Command } from 'commander';
import { UsageError } from '../../core/errors.js';
import type { Result } from '../../core/result.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { openEndedRun } from '../../landing/ended-run.js';
import { isOnBranch, type Merge, mergeRun, refuseUnmergeable } from '../../landing/merge.js';
import { describeMerge } from '../../landing/merge-text.js';
import { refuseInsideRun } from '../../landing/only-a-person.js';
import { renderText } from '../../report/text.js';
import type { ResumedRun } from '../../run/request.js';
import { terminalHost } from '../landing.js';
import { runHere } from '../launch.js';
import { namedWorkingRun } from '../named-run.js';
import { folderOf, printJson, printLine, useColor } from '../shared.js';

interface Options {
  force?: boolean;
  resolve?: boolean;
  hooks?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[runs...]', "their ids, in the order to merge them; by default this project's latest run")
    .option('--resolve', "hand a conflict or a failure to the run's agent, and try again")
    .option('--force', 'merge a run that did not pass, without checks')
    .option('--hooks', "run the project's commit hooks, even if the run's settings turned them off")
    .option('--no-hooks', "skip the project's pre-commit and commit-msg hooks")
    .option('--json', 'print the outcome as JSON; for several runs, a list')
    .action(async (names: string[], { force, resolve, hooks, json }: Options) => {
      refuseInsideRun('merge', process.env);
      const folders = (names.length > 0 ? names : [undefined]).map((name) => namedWorkingRun(command, name));
      const runs = await Promise.all(folders.map((folder) => openEndedRun(folder, process.env)));
      for (const run of runs) refuseUnmergeable(run, force);
      const host = terminalHost();
      const options = { folder: folderOf(command), force, hooks, ...(resolve && { resolve: resumeHere }) };
      const merges: Merge[] = [];
      for (const run of runs) {
        const merge = await mergeRun(run, options, host).catch((error: unknown) => {
          throw host.signal?.aborted ? new UsageError(`interrupted, so run ${run.folder.id} is not merged`) : error;
        });
        merges.push(merge);
        if (!json) printLine(describeMerge(merge).join('\n'));
      }
      if (json) printJson(names.length > 1 ? merges : merges[0]);
      else if (merges.every(isOnBranch)) printLine('Next step: chaperone clean');
      if (!merges.every(isOnBranch)) process.exitCode = EXIT_CODES.FAIL;
    });
}

async function resumeHere(request: ResumedRun): Promise<Result> {
  const result = await runHere(request, false, process.env);
  process.stderr.write(renderText(result, { color: useColor(process.stderr) }));
  return result;
}
