import { TASKS, type Task } from '../support/tasks.js';
import { FAULTS, type Fault, SANDBOX_FAULTS } from './faults.js';
import { seededRandom } from './random.js';

/** All that a seed decides. */
export interface Plan {
  seed: number;
  task: Task;
  fault: Fault;
  sandboxed: boolean;
  /** Moments are counted from a request to the model (0: from the command), so that they hold on any machine. */
  request: number;
  delayMs: number;
  pauseMs: number;
  /** Requests in a row that a failing model spoils. */
  spoiled: number;
  /** The agent's own, before the supervisor hears of a failure. */
  retries: number;
}

/** From the first seed on. Naming a fault passes over the other seeds, so that each seed keeps its meaning. */
export function planRuns(count: number, firstSeed: number, fault?: string): Plan[] {
  const plans: Plan[] = [];
  for (let seed = firstSeed; plans.length < count && seed < firstSeed + 1000 * count; seed++) {
    const plan = planRun(seed);
    if (fault === undefined || plan.fault.name === fault) plans.push(plan);
  }
  return plans;
}

function planRun(seed: number): Plan {
  const { between, pick } = seededRandom(seed);
  const task = pick(TASKS);
  const sandboxed = between(1, 3) === 1;
  const fault = pick(sandboxed && between(0, 1) === 1 ? SANDBOX_FAULTS : FAULTS);
  const hasSecondRound = task.name !== 'solved at once' && task.reason !== 'circuit_breaker';
  const requests = task.round(0).length + (hasSecondRound ? task.round(1).length : 0);
  const request = between(fault.reply ? 1 : 0, requests);
  return {
    ...{ seed, task, fault, sandboxed, request },
    // The start-up and the closing take longer than a call.
    delayMs: between(0, request === 0 ? 1500 : request === requests ? 600 : 250),
    pauseMs: between(100, 6000),
    spoiled: pick([1, 1, 1, 1, 1, 2, 2, 3, 3, Number.POSITIVE_INFINITY]),
    retries: between(0, 1),
  };
}

export function describePlan({ seed, task, fault, sandboxed, request, delayMs, spoiled }: Plan): string {
  const moment = fault.reply
    ? `, from request ${request}, ${Number.isFinite(spoiled) ? `${spoiled} in a row` : 'for good'}`
    : `, ${delayMs} ms after ${request === 0 ? 'the command' : `request ${request}`}`;
  return `seed ${seed} (${task.name}${sandboxed ? ', in the sandbox' : ''}; fault: ${fault.name}${fault.reply || fault.strike ? moment : ''})`;
}
