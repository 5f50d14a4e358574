import type { Agent } from '../../agent/contract.js';
import type { WorkingCopy } from '../../copies/record.js';
import type { Environment } from '../../core/layout.js';
import type { RunFolder } from '../../journal/folders.js';
import type { ProcessTracker } from '../../runs/processes.js';
import type { Sandbox } from '../../sandbox/open.js';
import type { KnownSecrets } from '../../secrets/known.js';
import type { Constants } from '../../supervisor/constants.js';
import type { Log } from '../../terminal/log.js';
import type { Store } from '../../workspace/store/store.js';
import type { RunInputs } from '../inputs/inputs.js';
import type { Authors } from './authors.js';
import type { Recorder } from './recorder.js';

/** What the parts of one live run share. */
export interface RunContext {
  inputs: RunInputs;
  agent: Agent;
  constants: Constants;
  folder: RunFolder;
  workspace: string;
  /** The host's environment, as it is. */
  hostEnv: Environment;
  /** What the run's programs start from: marked, and without what they must not see. */
  env: Environment;
  secrets: KnownSecrets;
  recorder: Recorder;
  log: Log;
  tracker: ProcessTracker;
  /** Set before any command runs, for a run in a worktree. */
  worktree?: WorkingCopy;
  /** Set before any command runs, where the settings ask for one. */
  sandbox?: Sandbox;
  /** Set once the baseline is taken. A machine without git has none. */
  store?: Store;
  authors: Authors;
  /** Aborts at the verdict. */
  signal: AbortSignal;
}
