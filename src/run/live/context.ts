import type { Agent } from '../../agent/contract.js';
import type { Environment } from '../../core/layout.js';
import type { Mask } from '../../core/mask.js';
import type { RunFolder } from '../../journal/folders.js';
import type { ProcessTracker } from '../../runs/processes.js';
import type { Sandbox } from '../../sandbox/open.js';
import type { Constants } from '../../supervisor/constants.js';
import type { Log } from '../../terminal/log.js';
import type { CommandOptions } from '../../verify/checks.js';
import type { RunInputs } from '../inputs/inputs.js';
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
  mask: Mask;
  recorder: Recorder;
  log: Log;
  tracker: ProcessTracker;
  /** Set before any command runs, where the settings ask for one. */
  sandbox?: Sandbox;
  /** Aborts at the verdict. */
  signal: AbortSignal;
}

/** How the checks and `--setup` are run. In a sandbox, they find a `copy` of the workspace at the workspace's own path. */
export function commandOptions(context: RunContext, copy?: string): CommandOptions {
  const { agent, inputs, workspace, env, signal, mask, tracker, sandbox } = context;
  if (inputs.settings.sandbox && !sandbox) throw new Error('the sandbox is not open');
  const prefix = sandbox?.prefix(copy);
  return { cwd: copy ?? workspace, env: agent.withoutKeys(env), signal, mask, prefix, onSpawn: tracker.add };
}
