// Puts each new commit to the project's own hooks.

import { findHooks, type Hooks } from '../checker/hooks/find.js';
import type { Refusal } from '../checker/hooks/run.js';
import type { CheckHost, CheckTerms } from '../checker/terms.js';
import type { CheckResult } from '../core/result.js';
import { keepEnd } from '../core/text.js';
import { HOW_TO_RESTATE_MESSAGE } from '../run/prompts.js';
import type { GitOptions } from '../workspace/git.js';
import type { CommitHooks } from './land.js';

/** Hooks commonly forbid commits on these. A person would commit on another branch and merge that, as Chaperone does. */
const TRUNK = /^(?:main|master|trunk|dev|develop|development|next|stable|staging|prod|production|release(?:[/-].*)?)$/;
const WORK_BRANCH = 'chaperone/work';

const OWN_TRAILER = /^Chaperone-[\w-]+: .*\n?/gm;
const ENDS_IN_TRAILERS = /\n(?:\n[\w-]+: .*)+$/;

export interface Hooking {
  repository: GitOptions;
  /** The commit whose hooks count. No work that is still to land may have had a hand in it. */
  base: string;
  /** The branch that the work is for. */
  branch: string;
  /** The terms of each work, by its commit. With `hooks: false` in them, that work passes as it is. */
  works: { commit: string; terms: CheckTerms }[];
}

/** The `hooks` of a `Stacking`. It rejects with a `UsageError` where a hook cannot run, which trying again does not mend. */
export function commitHooks({ repository, base, branch, works }: Hooking, host: CheckHost): CommitHooks {
  let finding: Promise<Hooks | undefined> | undefined;
  return async (work, draft) => {
    const terms = works.find(({ commit }) => commit === work)?.terms;
    if (!terms) throw new Error(`the work ${work} has no terms`);
    if (terms.settings.hooks === false) return draft;
    finding ??= findHooks(repository, base);
    const hooks = await finding;
    if (!hooks) return draft;
    const { runHooks } = await import('../checker/hooks/run.js');
    const left = await runHooks(
      { repository, hooks, terms, draft, branch: TRUNK.test(branch) ? WORK_BRANCH : branch },
      host,
    );
    if ('failure' in left) return { failure: withAdvice(left, draft.message) };
    return { ...left, message: withOwnTrailers(left.message, draft.message) };
  };
}

function withAdvice({ refusedBy, failure }: Refusal, message: string): CheckResult {
  if (refusedBy !== 'commit-msg') return failure;
  const subject = `The message began: ${message.split('\n', 1)[0]}`;
  const outputTail = [keepEnd(failure.outputTail, 3000), subject, HOW_TO_RESTATE_MESSAGE].join('\n').trimStart();
  return { ...failure, outputTail };
}

/** Chaperone's trailers are the only record of a merge, so a hook can neither remove one nor add one. */
function withOwnTrailers(message: string, original: string): string {
  const trailersOf = (text: string): string => (text.match(OWN_TRAILER) ?? []).join('');
  const rest = message.replace(OWN_TRAILER, '').trimEnd();
  if (rest === '') return original;
  if (trailersOf(message) === trailersOf(original)) return message;
  return `${rest}\n${ENDS_IN_TRAILERS.test(rest) ? '' : '\n'}${trailersOf(original)}`;
}
