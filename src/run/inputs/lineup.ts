import { DEFAULT_AGENT } from '../../core/agent-names.js';
import { UsageError } from '../../core/errors.js';
import { type Lineup, lineupOf, membersOf } from '../../core/lineup.js';
import type { Settings } from '../../core/settings.js';
import { profileOf } from '../../profiles/profiles.js';
import type { RunRequest } from '../request.js';
import type { RunInputs } from './inputs.js';

/** A resumed run goes on with the agent that worked last, unless the user has named one since. */
export function chooseLineup({ settings, continuation }: RunInputs, request: RunRequest, interactive: boolean): Lineup {
  const { agent = DEFAULT_AGENT } = settings;
  const earlier = continuation?.named.started.settings;
  const isRepeated = request.terms !== undefined || ('resume' in request && request.repeatsFlags);
  const isNamed = agent !== (earlier?.agent ?? DEFAULT_AGENT) || (request.flags.agent !== undefined && !isRepeated);
  const lineup = lineupOf(settings, isNamed ? agent : continuation?.worked?.agents.last, request.spentAgents);
  if (!interactive) return lineup;
  if (request.flags.fallbackAgent !== undefined) {
    throw new UsageError('--fallback-agent does not go with -i, where you decide what to do when the provider fails');
  }
  return { lead: lineup.lead };
}

/** The title of an agent that reports no cost, if a run on any of these settings may start one. */
export function findUnpriced(all: Settings[]): string | undefined {
  const profiles = all.flatMap((settings) => membersOf(lineupOf(settings))).map(profileOf);
  return profiles.find(({ reportsCost }) => !reportsCost)?.title;
}
