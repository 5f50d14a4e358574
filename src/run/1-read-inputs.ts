import type { Agent } from '../agent/contract.js';
import { configureAdapter } from '../agents/configure.js';
import { DEFAULT_AGENT } from '../core/agent-names.js';
import { checkEvidenceSettings } from './inputs/evidence.js';
import type { RunInputs } from './inputs/inputs.js';
import { readNewRun } from './inputs/new.js';
import { settleSandbox } from './inputs/sandbox.js';
import type { RunHost, RunRequest } from './request.js';

/** Reads the task, the settings, the policy and the agent's set-up. A fault is a `UsageError`, and nothing is written. */
export async function readInputs(request: RunRequest, host: RunHost): Promise<{ inputs: RunInputs; agent: Agent }> {
  const { env, configureAgent = configureAdapter } = host;
  const interactive = host.onConsole !== undefined;
  const read =
    'resume' in request
      ? await (await import('./inputs/resumed.js')).readResumedRun(request, env, interactive)
      : await readNewRun(request, env, interactive);
  const { listFile } = read;
  if (listFile === undefined) checkEvidenceSettings(read, interactive);
  const checked = listFile === undefined ? read : (await import('./inputs/list.js')).asListRun(read, listFile, host);
  const inputs = await settleSandbox(checked, env, interactive);
  const { settings, project } = inputs;
  const name = settings.agent ?? DEFAULT_AGENT;
  return { inputs, agent: await configureAgent({ name, settings, project, env, interactive }) };
}
