// Tries a project's checks in a copy, as a backlog would, so that `init` can say what works today.

import { usesSandbox } from '../checker/choose-sandbox.js';
import { type CopyFault, type Rehearsal, rehearse } from '../checker/rehearsal.js';
import type { CheckHost } from '../checker/terms.js';
import { messageOf, UsageError } from '../core/errors.js';
import { checkedCommitFrom } from '../run/inputs/check-terms.js';
import { readTerms } from '../run/inputs/terms.js';
import { describeAlreadyFailing } from '../verify/already-failing.js';
import type { CheckRun } from '../verify/checks.js';
import { gistOf } from '../verify/could-not-start.js';
import { findCommit, openRepositoryIfAny } from '../workspace/branches.js';

export interface TriedChecks {
  /** The checks that runs will have: the project's, and the candidates that passed. */
  checks: string[];
  /** Those of them that passed in a copy. */
  passed: string[];
  /** Whether they were tried in the sandbox. */
  sandbox: boolean;
  /** What keeps the checks from working in a copy. */
  fault: CopyFault | null;
  warnings: string[];
}

/** `candidates` become checks if they pass. Nothing runs in the user's own folder. */
export async function tryChecks(project: string, candidates: string[], host: CheckHost): Promise<TriedChecks> {
  let checks: string[] = [];
  const untried = (why: string): TriedChecks => {
    const warnings = [`The checks were not tried: ${why}`];
    return { checks, passed: [], sandbox: false, fault: null, warnings };
  };
  try {
    const { env } = host;
    const terms = readTerms({ project, flags: {} }, env);
    checks = terms.checks ?? [];
    if (checks.length === 0) return untried('there are none.');
    const repository = await openRepositoryIfAny(project, env);
    if (!repository || (await findCommit(repository, 'HEAD')) === undefined) {
      return untried('that takes a git repository with a commit. `chaperone doctor --run-checks` tries them in place.');
    }
    const sandbox = await usesSandbox(terms.settings, env, project);
    async function rehearseWith(verify: string[]): Promise<Rehearsal> {
      host.onProgress?.(`Trying the checks in a copy of the project${sandbox ? ', in the sandbox' : ''}:`);
      for (const check of verify) host.onProgress?.(`  ${check}`);
      const tried = readTerms({ project, flags: { verify, sandbox } }, env);
      return rehearse(await checkedCommitFrom(tried, project, env), host);
    }
    return { ...(await keepWhatPasses(checks, candidates, rehearseWith)), sandbox };
  } catch (error) {
    if (error instanceof UsageError) return untried(messageOf(error));
    throw error;
  }
}

async function keepWhatPasses(
  required: string[],
  candidates: string[],
  rehearseWith: (checks: string[]) => Promise<Rehearsal>,
): Promise<Omit<TriedChecks, 'sandbox'>> {
  const first = await rehearseWith([...required, ...candidates]);
  const failed = first.runs.slice(required.length).filter((run) => !hasPassed(run));
  const checks = [...required, ...first.runs.slice(required.length).filter(hasPassed).map(commandOf)];
  // The fault may be only that a candidate could not start.
  const { runs, fault, warnings } = first.fault && failed.length > 0 ? await rehearseWith(checks) : first;
  const failing = fault ? [] : runs.slice(0, required.length).filter((run) => !hasPassed(run));
  return {
    checks,
    passed: runs.filter(hasPassed).map(commandOf),
    fault: fault ?? null,
    warnings: [...warnings, ...failing.map(describeFailing), ...failed.map(describeLeftOut)],
  };
}

const hasPassed = ({ result }: CheckRun): boolean => result.status === 'passed';
const commandOf = ({ result }: CheckRun): string => result.command;

function describeLeftOut({ result }: CheckRun): string {
  return `\`${result.command}\` fails today, so it is not a check: ${gistOf(result.outputTail)}`;
}

function describeFailing(run: CheckRun): string {
  const { cause, cure } = describeAlreadyFailing(run);
  return `\`${run.result.command}\` fails today: ${cause}\n${cure}`;
}
