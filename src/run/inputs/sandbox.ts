import { findSandboxObstacle } from '../../checker/choose-sandbox.js';
import type { Environment } from '../../core/layout.js';
import { describeObstacle } from '../../core/obstacle.js';
import type { RunInputs } from './inputs.js';

/** Decides whether the run has a sandbox. A resumed run that had one keeps it, and one that had none tries again. */
export async function settleSandbox(inputs: RunInputs, env: Environment, interactive: boolean): Promise<RunInputs> {
  const { sandbox = 'auto', ...others } = inputs.settings;
  if (sandbox !== 'auto') return inputs;
  const hadOne = inputs.continuation?.named.started.settings.sandbox === true;
  if (interactive && !hadOne) return { ...inputs, settings: others };
  const obstacle = hadOne ? undefined : await findSandboxObstacle({ ...others, sandbox }, env, inputs.project);
  if (!obstacle) return { ...inputs, settings: { ...others, sandbox: true } };
  const unconfined = `The run was not confined by Chaperone's sandbox. ${describeObstacle(obstacle)}`;
  return { ...inputs, settings: others, unconfined };
}
