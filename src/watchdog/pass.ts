import { stateFolder } from '../config/folders.js';
import { SECOND } from '../core/duration.js';
import type { Environment } from '../core/layout.js';
import { listRuns } from '../journal/overview.js';
import { pruneRuns } from '../runs/prune.js';
import { startAwakeTimer } from '../system/awake-time.js';
import { announce } from './announce.js';
import { lookAfterBacklogs } from './backlogs.js';
import type { Finding } from './findings.js';
import { type InspectedRun, inspectRuns } from './inspect.js';

/** Time for one heartbeat. */
const SECOND_LOOK = 6 * SECOND;

export interface Pass {
  /** How many runs were looked at. */
  runs: number;
  /** All that stand, whether or not they were sent before. */
  findings: (Finding & { runId: string; backlogId?: string; project: string; task: string })[];
  /** How many notices arrived during this pass, counted for each destination. */
  delivered: number;
  warnings: string[];
}

/** Looks once at all of this user's runs and backlogs. */
export async function makePass(
  env: Environment,
  beforeSecondLook = (): Promise<void> => new Promise((resolve) => startAwakeTimer(SECOND_LOOK, resolve)),
): Promise<Pass> {
  const state = stateFolder(env);
  const warnings = new Set<string>();
  const warn = (text: string): void => void warnings.add(text);

  let runs = await inspectRuns(listRuns(state, warn), env, warn);
  // When a machine wakes from sleep, its timers fire before its runs have had their next heartbeat.
  if (runs.some(isSilent)) {
    await beforeSecondLook();
    runs = [...(await inspectRuns(runs.filter(isSilent), env, warn)), ...runs.filter((run) => !isSilent(run))];
  }

  const backlogs = await lookAfterBacklogs(env, warn);
  const reports = [await announce(runs, env), ...backlogs.reports];
  for (const { label, error } of reports.flatMap(({ failed }) => failed)) warn(`not delivered: ${label}: ${error}`);
  await pruneRuns(state, Date.now());
  return {
    runs: runs.length,
    findings: [...runs.flatMap(nameFindings), ...backlogs.findings],
    delivered: reports.flatMap(({ delivered }) => delivered).length,
    warnings: [...warnings],
  };
}

function isSilent({ findings }: InspectedRun): boolean {
  return findings.some(({ kind }) => kind === 'no_heartbeat');
}

function nameFindings({ overview, findings }: InspectedRun): Pass['findings'] {
  const { runId, project, task } = overview.status;
  return findings.map((finding) => ({ runId, project, task, ...finding }));
}
