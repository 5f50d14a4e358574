import type { Agent } from '../agent/contract.js';
import { configureAdapter } from '../agents/adapters.js';
import { configureTeam } from '../agents/team.js';
import { hasSecondRole, type Lineup, membersOf } from '../core/lineup.js';
import { checkEvidenceSettings } from './inputs/evidence.js';
import type { RunInputs } from './inputs/inputs.js';
import { chooseLineup } from './inputs/lineup.js';
import { readNewRun } from './inputs/new.js';
import { settleSandbox } from './inputs/sandbox.js';
import type { RunHost, RunRequest } from './request.js';

export interface ReadRun {
  inputs: RunInputs;
  lineup: Lineup;
  /** All of the lineup, as one. */
  agent: Agent;
}

/** Reads the task, the settings, the policy and the agent's set-up. A fault is a `UsageError`, and nothing is written. */
export async function readInputs(request: RunRequest, host: RunHost): Promise<ReadRun> {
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
  const lineup = chooseLineup(inputs, request, interactive);
  const names = membersOf(lineup);
  const commission = { names, mustBeFound: hasSecondRole(lineup), settings, project, env, interactive };
  return { inputs, lineup, agent: await configureTeam(commission, configureAgent) };
}
