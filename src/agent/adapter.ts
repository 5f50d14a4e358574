// All that Chaperone asks of one agent's code: for a run, for checks outside a run, and for `doctor`.

import type { Environment } from '../core/layout.js';
import type { Obstacle } from '../core/obstacle.js';
import type { Patient, Remark } from '../core/remark.js';
import type { AgentFootprint } from '../core/sandbox.js';
import type { Settings } from '../core/settings.js';
import type { ConfigureAgent } from './contract.js';

/** Where the agent's own configuration is read. */
export interface Situation {
  settings: Settings;
  project: string;
  env: Environment;
}

/** Only `configure` needs the agent to be installed or signed in. */
export interface Adapter {
  configure: ConfigureAgent;
  /** What a run would leave of `given` for its checks. */
  environmentOfChecks(given: Environment, situation: Situation): Environment;
  footprint(settings: Settings, place: { workspace: string; state: string; env: Environment }): AgentFootprint;
  /** A confinement of the user's own that Chaperone's sandbox cannot stand in for. */
  findSandboxConflict?(situation: Situation): Obstacle | undefined;
  loadDoctor(): Promise<AgentDoctor>;
}

export interface Examination {
  subject: string;
  examine(patient: Patient): Remark[] | Promise<Remark[]>;
  /** The cure for what `examine` throws. */
  cure: string;
}

export interface AgentDoctor {
  /** Whether the program is there and signed in. */
  ofProgram: Examination[];
  /** Whether the agent's own settings let it be supervised. */
  ofSettings: Examination[];
  /** Who pays for the model, in words. */
  payer(patient: Patient): string;
  /** What a bug report must hide: the names of the account, and the variables that the agent's settings set. */
  privateParts?(patient: Patient): { names: string[]; variables: Environment };
}
