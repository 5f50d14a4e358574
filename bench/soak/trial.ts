import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentName } from '../../src/core/agent-names.js';
import { SECOND } from '../../src/core/duration.js';
import type { Reply } from '../../src/demo/replies.js';
import { type Outcome, runArguments, startCommand } from '../support/command.js';
import { DEFAULTS, openStage, type Stage } from '../support/stage.js';
import { CHECK, repliesOf, setupOf } from '../support/tasks.js';
import { waitUntil } from '../support/wait.js';
import { type Audit, auditRun } from './audit.js';
import { isRunning } from './faults.js';
import { makeFillable } from './full-folder.js';
import type { Plan } from './plan.js';
import { inSandbox } from './sandbox.js';

const SETTINGS = {
  strict: DEFAULTS.strict,
  timeout: '25s',
  stallTimeout: '4s',
  fixRounds: 1,
  restarts: 1,
  guardian: { backoff: '100ms', modelCooldown: '500ms', backgroundWait: '1s' },
};
/** A supervisor that is still there this long after its start has missed its own deadline by far. */
const RUN_LIMIT = 60 * SECOND;

export interface Trial extends Audit {
  plan: Plan;
  agent: AgentName;
  /** False if the run was over before the fault's moment. */
  struck: boolean;
  seconds: number;
  /** Kept only if there are findings. */
  folder: string;
}

export async function runTrial(plan: Plan, agent: AgentName): Promise<Trial> {
  const { task, fault } = plan;
  const replies = repliesOf(task);
  const model = { requests: 0, spoiled: 0 };
  function reply(): Reply {
    model.requests += 1;
    if (!fault.reply || model.requests < plan.request || model.spoiled >= plan.spoiled) return replies.next().value;
    model.spoiled += 1;
    return fault.reply;
  }

  const setup = { ...setupOf(task), script: [reply], settings: SETTINGS, agent, retries: plan.retries };
  const stage = await openStage(plan.sandboxed ? inSandbox(setup) : setup);
  const unmount = fault.fillsState ? makeFillable(stage.state) : undefined;
  let trial: Trial;
  try {
    const { outcome, hit } = await runAndStrike(stage, plan, () => model.requests >= plan.request);
    writeFileSync(join(stage.root, 'outcome.json'), JSON.stringify(outcome, null, 2));
    const struck = hit || model.spoiled > 0;
    const audit = await auditRun({ stage, plan, outcome, struck, requests: model.requests });
    trial = {
      ...audit,
      plan,
      agent,
      struck,
      seconds: (outcome.exitedAt - outcome.startedAt) / SECOND,
      folder: stage.root,
    };
  } finally {
    await stage.close();
    unmount?.();
  }
  if (trial.findings.length === 0) stage.remove();
  return trial;
}

async function runAndStrike(
  stage: Stage,
  plan: Plan,
  isDue: () => boolean,
): Promise<{ outcome: Outcome; hit: boolean }> {
  const { child: supervisor, outcome } = startCommand(stage, runArguments({ check: CHECK }), RUN_LIMIT);
  let hit = false;
  if (plan.fault.strike) {
    await waitUntil(() => isDue() || !isRunning(supervisor), RUN_LIMIT, 5);
    await sleep(plan.delayMs);
    hit = isRunning(supervisor) && (await plan.fault.strike({ stage, supervisor, pauseMs: plan.pauseMs }));
  }
  return { outcome: await outcome, hit };
}
