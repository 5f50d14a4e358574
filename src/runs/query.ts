// Finds stored runs. A query ends no process and writes to no journal.

import { sep } from 'node:path';
import { UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { listRunFolders, type RunFolder } from '../journal/folders.js';
import { listRuns, type Overview, type StoredRun } from '../journal/overview.js';
import { isAlive } from '../process/processes.js';

/** The run with this id or unique prefix; without one, the latest run of the project. */
export function findRun(state: string, name: string | undefined, project: string): RunFolder {
  if (name === undefined) {
    const runs = runsOf(listRuns(state), project);
    if (runs[0]) return runs[0].folder;
    throw new UsageError(
      `no run in ${project} yet. Start one with \`chaperone run\`, or see \`chaperone list --all\`.`,
    );
  }
  const matches = listRunFolders(state).filter(({ id }) => name !== '' && id.startsWith(name));
  const found = matches.length === 1 ? matches[0] : matches.find(({ id }) => id === name);
  if (found) return found;
  if (matches.length === 0) throw new UsageError(`no run named "${oneLine(name)}". See \`chaperone list --all\`.`);
  const ids = matches.slice(0, 5).map(({ id }) => id);
  throw new UsageError(`"${name}" fits ${matches.length} runs (${ids.join(', ')}). Give more of the id.`);
}

/** The same for a command that hands work on. A run of `backlog plan` has none, so it is never the latest. */
export function findWorkingRun(state: string, name: string | undefined, project: string): RunFolder {
  const runs = name === undefined ? runsOf(listRuns(state), project) : [];
  return runs.find(({ overview }) => !overview.writesList)?.folder ?? findRun(state, name, project);
}

/** The runs of the nearest project at or above `folder`. */
export function runsOf(runs: StoredRun[], folder: string): StoredRun[] {
  const depthOf = ({ overview }: StoredRun): number =>
    Math.max(
      ...[overview.status.project, overview.workspace, overview.mainProject ?? overview.workspace].map((root) =>
        `${folder}${sep}`.startsWith(`${root}${sep}`) ? root.length : 0,
      ),
    );
  const nearest = runs.reduce((deepest, run) => Math.max(deepest, depthOf(run)), 1);
  return runs.filter((run) => depthOf(run) === nearest);
}

/** The runs of exactly this project, newest first. */
export function listProjectRuns(state: string, project: string): StoredRun[] {
  return listRuns(state).filter(({ overview }) => overview.status.project === project);
}

/** The runs of exactly this project whose id starts with `name`. */
export function matchProjectRuns(state: string, project: string, name: string): RunFolder[] {
  return listProjectRuns(state, project)
    .map(({ folder }) => folder)
    .filter(({ id }) => id.startsWith(name));
}

/** Whether the run's supervisor died before it closed the run. */
export function isLost({ status, supervisor }: Overview): boolean {
  return status.state !== 'ended' && !isAlive(supervisor);
}
