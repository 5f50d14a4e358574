// Shows by experiment that the checks work in a copy of the project, before a model is paid to work in one.

import { findLeads } from '../copies/leads.js';
import type { Obstacle } from '../core/obstacle.js';
import type { CheckResult } from '../core/result.js';
import { oneLine } from '../core/text.js';
import type { CheckRun } from '../verify/checks.js';
import { couldNotStart } from '../verify/could-not-start.js';
import { experiment } from './experiment.js';
import type { CheckedCommit } from './in-worktree.js';
import { withCheckerAt } from './in-worktree.js';
import { describeFailedInstall } from './install.js';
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

/** Costs one copy and two runs of the checks, and a third only if their tests notice nothing. */
export function rehearse(checked: CheckedCommit, host: CheckHost): Promise<Rehearsal> {
  return withCheckerAt(checked, host, async (checker, { copy: worktree, warnings }) => {
    const setup = await checker.setUp();
    if (setup && setup.status !== 'passed') {
      const obstacle = checked.terms.settings.setup === undefined ? describeFailedInstall(setup) : describeSetup(setup);
      return { runs: [], fault: { ...obstacle, output: setup.outputTail }, warnings };
    }

    const runs = await checker.check();
    if (runs.some(({ outcome }) => !outcome.passed)) warnings.push(...(checker.site.sandbox?.describeHidden() ?? []));
    const unstarted = runs.map(({ result }) => result).find(couldNotStart);
    if (unstarted) return { runs, fault: { ...describeUnstarted(unstarted), output: unstarted.outputTail }, warnings };

    const leads = await findLeads(worktree, checker.site.env, checker.site.signal);
    const { fault, weakCheck } = await experiment({ checker, worktree, intact: runs, leads });
    if (weakCheck === undefined) return { runs, fault, warnings };
    const warning = `The tests of \`${oneLine(weakCheck, 200)}\` pass even when every source file is broken, so they show little.`;
    return { runs, warnings: [...warnings, warning] };
  });
}

function describeSetup({ command }: CheckResult): Obstacle {
  return { cause: `The setup command \`${oneLine(command, 200)}\` failed in a copy of the project.`, cure: 'Mend it.' };
}

function describeUnstarted({ command, exitCode }: CheckResult): Obstacle {
  const check = `The check \`${oneLine(command, 200)}\``;
  if (exitCode === null) {
    return {
      cause: `${check} did not run to its end in a copy of the project.`,
      cure: 'Give a check that ends by itself, or a longer --timeout.',
    };
  }
  return {
    cause: `${check} could not start in a copy of the project.`,
    cure: 'If it fails in your checkout too, install what it lacks there, or correct the check. If not, commit what it needs, or have --setup make it.',
  };
}
