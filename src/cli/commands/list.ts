import type { Command } from 'commander';
import { findStandings } from '../../landing/standing.js';
import { renderList } from '../../report/list.js';
import { markStatus } from '../../watchdog/inspect.js';
import { folderOf, printJson, printLine } from '../shared.js';
import { chosenRuns, describeNoRuns } from '../stored-runs.js';

export function define(command: Command): void {
  command
    .option('--all', 'the runs of every project')
    .option('--json', 'print an array of statuses, newest first')
    .action(async ({ all = false, json }: { all?: boolean; json?: boolean }) => {
      const chosen = await chosenRuns(command);
      const standings = await findStandings(
        chosen.map(({ overview }) => overview),
        folderOf(command),
        process.env,
      );
      const runs = chosen.map((run) => ({
        ...markStatus(run),
        outcome: run.overview.outcome,
        merge: standings.get(run.folder.id) ?? null,
        backlogId: run.overview.backlogId ?? null,
      }));
      if (json) printJson(runs);
      else if (runs.length === 0) printLine(describeNoRuns(command));
      else printLine(renderList(runs, { now: Date.now(), withProject: all }));
    });
}
