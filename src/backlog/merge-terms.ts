// The terms on which passing work is merged. They are its run's own, unless the backlog has learnt something since.
import { isDeepStrictEqual } from 'node:util';
import type { Environment } from '../core/layout.js';
import type { Trial } from '../core/trials.js';
import { withFlags } from '../run/inputs/resolved-terms.js';
import type { GitOptions } from '../workspace/git.js';
import { treeOf } from '../workspace/trees.js';
import type { CheckTermsFor } from './check-terms.js';
import { jobOf } from './job.js';
import type { Work } from './merge.js';
import type { Accepted } from './schedule/past.js';
import { type BacklogState, hasOldTerms, taskOf } from './schedule/state.js';
import { type BacklogTerms, termsFor } from './terms.js';

/** Work that has been on the branch is checked on the backlog's terms as they are now. Its run may be long gone. */
export async function acceptedWorks(
  task: string,
  state: BacklogState,
  repository: GitOptions,
  checkTermsFor: CheckTermsFor,
): Promise<Work[]> {
  const { runId, commits, hasLanded, isChecked } = taskOf(state, task).accepted as Accepted;
  const own = checkTermsFor({ ...jobOf(state, task, state.base), runId });
  const checkedTree = isChecked ? await treeOf(repository, commits.at(-1) ?? '') : undefined;
  return commits.map((commit) => ({ task, runId, commit, hasLanded, checkedTree, terms: own }));
}

export function withCurrentTerms(batch: Work[], state: BacklogState, terms: BacklogTerms, env: Environment): Work[] {
  const fixed = [...state.fixed, ...batch.flatMap(({ task }) => taskOf(state, task).digest?.fixed ?? [])];
  return batch.map((own) => {
    const work = hasOldTerms(state, taskOf(state, own.task), own.runId) ? revise(own, state, terms, env) : own;
    const { before } = work.terms;
    return before ? { ...work, terms: { ...work.terms, before: withFixed(before, fixed) } } : work;
  });
}

/** Work that passed before a resume corrected the settings is checked again with them. */
function revise(
  { checkedTree: _stale, ...work }: Work,
  state: BacklogState,
  terms: BacklogTerms,
  env: Environment,
): Work {
  const { flags, checks } = jobOf(state, work.task, work.commit);
  const { settings, policy } = withFlags(termsFor(terms, flags), { project: state.started.project, flags }, env);
  const commands = work.terms.before?.checks.map(({ command }) => command);
  const before = isDeepStrictEqual(commands, checks) ? work.terms.before : undefined;
  return { ...work, terms: { ...work.terms, checks, settings, policy, before } };
}

/** A run's before trial, as the branch has it now. A task that began before a test was fixed may not break it again. */
export function withFixed(before: Trial, fixed: readonly string[]): Trial {
  const names = new Set(fixed);
  const checks = before.checks.map((check) => ({
    ...check,
    tests: check.tests.filter(({ name }) => !names.has(name)),
  }));
  return { ...before, checks };
}
