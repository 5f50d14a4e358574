// A backlog's one rehearsal: on its branch, with the terms of a task that has none of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CheckedCommit } from '../checker/in-worktree.js';
import { type CopyFault, type Rehearsal, rehearse } from '../checker/rehearsal.js';
import type { CheckHost } from '../checker/terms.js';
import type { BacklogFault } from '../core/backlog.js';
import { SECOND } from '../core/duration.js';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { createMask, maskValue } from '../core/mask.js';
import { keepEnd, oneLine } from '../core/text.js';
import { checkedCommitFrom } from '../run/inputs/check-terms.js';
import { withFlags } from '../run/inputs/resolved-terms.js';
import { describeAlreadyFailing } from '../verify/already-failing.js';
import { couldNotStart } from '../verify/could-not-start.js';
import { GitError } from '../workspace/git.js';
import { findRegistries } from './check-terms.js';
import type { RehearsalDigest } from './schedule/events.js';
import { type BacklogState, headOf } from './schedule/state.js';
import { isTemporalVariable } from './temporal/fleet.js';
import { type BacklogTerms, sourceOf, termsFor } from './terms.js';

const TRIES = 3;
const OUTPUT_LIMIT = 4000;

export async function rehearseBacklog(
  state: BacklogState,
  terms: BacklogTerms,
  host: CheckHost,
): Promise<RehearsalDigest> {
  for (let tried = 1; ; tried++) {
    try {
      return maskValue(await rehearseOnce(state, terms, host), createMask(host.env));
    } catch (error) {
      // Git may be killed or find a lock.
      const isOfGit = error instanceof GitError || (error instanceof UsageError && error.cause instanceof GitError);
      if (!isOfGit || tried === TRIES || host.signal?.aborted) throw error;
      await sleep((tried * SECOND) / 2, undefined, { signal: host.signal });
    }
  }
}

async function rehearseOnce(state: BacklogState, terms: BacklogTerms, host: CheckHost): Promise<RehearsalDigest> {
  const checked = await checkedBranch(state, terms, host.env);
  const { checks, settings } = checked.terms;
  if (checks.length === 0 && settings.setup === undefined) return { warnings: [] };
  const rehearsal = await rehearse(checked, host);
  const { runs, fault, warnings } = rehearsal;
  if (fault) return { fault: faultOf(fault, rehearsal), warnings };
  const failing = runs
    .filter(({ outcome }) => !outcome.passed)
    .map((run) => {
      const { cause, cure } = describeAlreadyFailing(run, settings.allowFailing);
      return `\`${oneLine(run.result.command, 100)}\` fails before the tasks begin: ${cause}. ${cure}`;
    });
  return { warnings: [...warnings, ...failing] };
}

/** In a fleet, these are the terms on which the coordinator checks merged trees. */
async function checkedBranch(state: BacklogState, terms: BacklogTerms, env: Environment): Promise<CheckedCommit> {
  const source = sourceOf(state);
  const { project, branch, fleet } = state.started;
  const common = withFlags(termsFor(terms, source.flags), source, env);
  const checked = await checkedCommitFrom(common, project, env, state.rebuild ? headOf(state) : `refs/heads/${branch}`);
  if (!fleet) return checked;
  const secretVariables = [...checked.terms.secretVariables, ...Object.keys(env).filter(isTemporalVariable)];
  const registries = await findRegistries(checked.repository, env);
  return { ...checked, terms: { ...checked.terms, secretVariables, registries } };
}

function faultOf({ cause, cure, output = '' }: CopyFault, { runs }: Rehearsal): BacklogFault {
  const mayBeTheWork = runs.some(({ result }) => couldNotStart(result));
  return {
    cause,
    cure: mayBeTheWork ? `${cure} If the tasks are to make what it lacks, resume with --no-rehearsal.` : cure,
    output: keepEnd(output.trim(), OUTPUT_LIMIT),
  };
}
