// Shows that the checks test a copy's own code: they have to notice when all of it is broken.

import { breakSources } from '../copies/break-sources.js';
import type { Copy } from '../copies/copy.js';
import type { WorkingCopy } from '../copies/worktree.js';
import { MINUTE } from '../core/duration.js';
import type { Obstacle } from '../core/obstacle.js';
import { oneLine } from '../core/text.js';
import { failuresBeyond } from '../supervisor/evidence/failures.js';
import { withTimeLimit } from '../system/time-limit.js';
import type { CheckRun } from '../verify/checks.js';
import { type Checker, createChecker, trialOf } from './checker.js';
import { noteHarmless } from './harmless-leads.js';

/** Tests may wait for ever for a broken server, which counts as noticing. */
const HANG = { timesIntact: 5, leastMs: MINUTE };
const LEADS_NAMED = 3;

interface Experiment {
  checker: Checker;
  worktree: WorkingCopy;
  /** The copy to break. Without one it is the worktree itself, which must be thrown away afterwards. */
  copy?: Copy;
  /** The checks on it as it is. */
  intact: CheckRun[];
  leads: Obstacle[];
}

/** Gives the first check whose tests did not notice. If there is none, the leads are noted as harmless. */
export async function findBlindCheck({
  checker,
  worktree,
  copy,
  intact,
  leads,
}: Experiment): Promise<string | undefined> {
  const { terms, site } = checker;
  const hasTests = ({ outcome }: CheckRun): boolean => (outcome.counts?.passed ?? 0) > 0;
  // Once an agent has mended a check that fails now, its tests may well run.
  if (!intact.some(hasTests) && intact.some(({ outcome }) => !outcome.passed)) return undefined;

  if (intact.some(hasTests) && (await breakSources(copy ?? worktree, terms.checks, site.signal)) > 0) {
    const before = trialOf('before', intact);
    const limit = { limitMs: Math.max(HANG.leastMs, HANG.timesIntact * before.durationMs), signal: site.signal };
    const broken = await withTimeLimit(limit, (signal) => createChecker(terms, { ...site, signal }).check(copy));
    site.signal.throwIfAborted();
    const noticing = failuresBeyond(trialOf('after', broken), before).map(({ check }) => check);
    const blind = intact.find((run, at) => hasTests(run) && !noticing.includes(at));
    if (blind) return blind.result.command;
  }
  await noteHarmless(checker, worktree, leads);
  return undefined;
}

export function describeBlindness(check: string, leads: Obstacle[]): Obstacle {
  const named = leads.slice(0, LEADS_NAMED);
  const causes = named.map(({ cause }) => oneLine(cause, 400)).join(' ');
  return {
    cause: `The tests of \`${oneLine(check, 200)}\` do not notice when all the source in a copy of the project is broken, so they test other code. ${causes}`,
    cure: [...new Set(named.map(({ cure }) => cure))].join(' '),
  };
}
