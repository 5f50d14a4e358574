// Shows by experiment that the checks work in a copy of the project, before a model is paid to work in one.

import type { Obstacle } from '../core/obstacle.js';
import type { CheckRun } from '../verify/checks.js';
import type { CheckedCommit } from './in-worktree.js';
import { withCheckerAt } from './in-worktree.js';
import type { CheckHost } from './terms.js';

export interface Rehearsal {
  /** The checks on the commit as it is. Empty if they could not be reached. */
  runs: CheckRun[];
  /** Why no run should start. */
  fault?: CopyFault;
  /** What a person should know, though runs can go on. */
  warnings: string[];
}

export interface CopyFault extends Obstacle {
  /** The end of what the command printed. */
  output?: string;
}

/** Costs one copy and at most two runs of the checks. */
export function rehearse(checked: CheckedCommit, host: CheckHost): Promise<Rehearsal> {
  return withCheckerAt(checked, host, async (checker) => {
    const setup = await checker.setUp();
    if (setup && setup.status !== 'passed') {
      const fault = { cause: `\`${setup.command}\` failed.`, cure: 'Mend it.', output: setup.outputTail };
      return { runs: [], fault, warnings: [] };
    }
    return { runs: await checker.check(), warnings: [] };
  });
}
