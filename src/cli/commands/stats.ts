import type { Command } from 'commander';
import type { RunView } from '../../core/fold.js';
import { statsOf } from '../../core/stats.js';
import type { StoredRun } from '../../journal/overview.js';
import { readView } from '../../journal/read.js';
import { renderStats } from '../../report/stats.js';
import { printJson, printLine } from '../shared.js';
import { chosenRuns, describeNoRuns } from '../stored-runs.js';

export function define(command: Command): void {
  command
    .option('--all', 'count the runs of every project')
    .option('--json', 'print the figures as JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const stats = statsOf(viewsOf(await chosenRuns(command)));
      if (json) printJson(stats);
      else printLine(stats.runs === 0 ? describeNoRuns(command) : renderStats(stats));
    });
}

function* viewsOf(runs: StoredRun[]): Generator<RunView> {
  for (const { folder } of runs) {
    const view = readView(folder);
    if (view) yield view;
  }
}
