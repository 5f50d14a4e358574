// A backlog tries its agents when it starts, so that none turns out to be missing in the night.

import { configureAdapter } from '../agents/adapters.js';
import { configureTeam } from '../agents/team.js';
import { DEFAULT_AGENT } from '../core/agent-names.js';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { hasSecondRole, lineupOf, membersOf } from '../core/lineup.js';
import type { Settings, SettingsInput } from '../core/settings.js';
import { findUnpriced } from '../run/inputs/lineup.js';
import { withFlags } from '../run/inputs/resolved-terms.js';
import type { Limits } from './schedule/events.js';
import type { BacklogState } from './schedule/state.js';
import type { Task } from './task.js';
import { type BacklogTerms, flagsOf, termsFor } from './terms.js';

interface Source {
  project: string;
  flags: SettingsInput;
  terms: BacklogTerms;
}

/** Each set of settings that an open task has. Without such a task, the backlog's own. */
export function listSettings({ project, flags, terms }: Source, tasks: Task[], env: Environment): Settings[] {
  const unlike = new Map(tasks.filter(({ done }) => !done).map((task) => [JSON.stringify(task.settings), task]));
  return [...(unlike.size > 0 ? unlike.values() : [undefined])].map((task) => {
    const own = flagsOf({ flags }, task);
    return withFlags(termsFor(terms, own), { project, flags: own }, env).settings;
  });
}

/** Part of a worker's refusal, which is all that a coordinator learns of its agents. */
export const NO_COST_ON_WORKER = 'the backlog has a limit on cost, and this worker uses';

/** No flag takes a limit on cost back, so where this holds, a resume's limit on tokens takes its place. */
export function cannotKeepCost({ halt }: BacklogState, all: Settings[]): boolean {
  return findUnpriced(all) !== undefined || halt?.why.includes(NO_COST_ON_WORKER) === true;
}

export function refuseUnkeptBudget({ maxTotalCost }: Limits, all: Settings[]): void {
  const title = findUnpriced(all);
  if (title === undefined || maxTotalCost === null) return;
  throw new UsageError(
    `--max-total-cost cannot be kept, since ${title} reports no cost. Give --max-total-tokens instead.`,
  );
}

/** The default agent alone is left to its first run, which pauses the backlog if it is missing. */
export async function refuseUnfitAgents(all: Settings[], project: string, env: Environment): Promise<void> {
  for (const settings of all) {
    const lineup = lineupOf(settings);
    if (lineup.lead === DEFAULT_AGENT && !hasSecondRole(lineup)) continue;
    const names = membersOf(lineup);
    await configureTeam({ names, mustBeFound: true, settings, project, env, interactive: false }, configureAdapter);
  }
}
