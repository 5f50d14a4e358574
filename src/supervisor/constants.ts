import type { AgentTraits } from '../core/agent.js';
import type { AgentName } from '../core/agent-names.js';
import type { Lineup } from '../core/lineup.js';
import type { Settings } from '../core/settings.js';
import type { Sighting } from '../core/trials.js';

export interface Member {
  name: AgentName;
  title: string;
  /** The cure for a refused sign-in, with no full stop. */
  signIn: string;
}

/** What is fixed for the whole of a run. */
export interface Constants {
  settings: Settings;
  /** They hold for each agent of the lineup. */
  agent: AgentTraits;
  lineup: Lineup<Member>;
  checks: string[];
  maxDenials: number;
  /** Epoch milliseconds, or null for none. Sleep puts it off: see `timeLeft`. */
  deadline: number | null;
  timeout: number;
  interactive: boolean;
  /** Set for a session at a terminal that was given no task, and so need not change anything. */
  hasNoTask?: boolean;
  plansFirst: boolean;
  /** Set for a run of `backlog plan`. It stays in the plan stage, and its list takes the place of the checks. */
  writesList?: boolean;
  withTrials: boolean;
  withReview: boolean;
  /** What failed in the runs that this one resumes. */
  sightings?: Sighting[];
  /** Keys of calls that a person approved beforehand, each for one use. */
  approved: string[];
  /** Makes the jitter differ from run to run while the machine stays pure. */
  seed: number;
}
