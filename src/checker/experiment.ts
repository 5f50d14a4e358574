// Shows that the checks test a copy's own code: they have to notice when all of it is broken.

import { breakSources } from '../copies/break-sources.js';
import { type MarkedOutput, markOutput, OLD_OUTPUT_SIGN } from '../copies/build-output.js';
import { type Copy, movesOf } from '../copies/copy.js';
import type { Lead } from '../copies/leads.js';
import type { WorkingCopy } from '../copies/record.js';
import { MINUTE } from '../core/duration.js';
import type { Environment } from '../core/layout.js';
import type { Obstacle } from '../core/obstacle.js';
import { escapeRegExp } from '../core/pattern.js';
import { oneLine } from '../core/text.js';
import { failuresBeyond } from '../supervisor/evidence/failures.js';
import { withTimeLimit } from '../system/time-limit.js';
import type { CheckRun } from '../verify/checks.js';
import { type Checker, createChecker, trialOf } from './checker.js';
import { noteHarmless } from './harmless-leads.js';

/** Tests may wait for ever for a broken server, which counts as noticing. */
const HANG = { timesIntact: 5, leastMs: MINUTE };
const LEADS_NAMED = 3;
/** With these, Python and Node print each file that they load. */
const TRACING = { PYTHONVERBOSE: '1', NODE_DEBUG: 'module,esm' };
const LONGEST_MATCH = 4096;

interface Experiment {
  checker: Checker;
  worktree: WorkingCopy;
  /** The copy to break. Without one it is the worktree itself, which must be thrown away afterwards. */
  copy?: Copy;
  /** The checks on it as it is. */
  intact: CheckRun[];
  leads: Lead[];
}

interface Finding {
  /** The checks test other code than the copy's. */
  fault?: Obstacle;
  /** Set where no check's tests notice anything, though no other code seems to be the cause. */
  weakCheck?: string;
}

/** Where it finds no fault, it notes the leads as harmless. */
export async function experiment(setting: Experiment): Promise<Finding> {
  const { checker, worktree, copy, intact, leads } = setting;
  const withTests = intact.filter(({ outcome }) => (outcome.counts?.passed ?? 0) > 0);
  // Once an agent has mended a check that fails now, its tests may well run.
  if (withTests.length === 0 && intact.some(({ outcome }) => !outcome.passed)) return {};

  // A check that counts no tests may have nothing to do with the source, so only a certain lead makes it suspect.
  const isDue = withTests.length > 0 || leads.some(({ isCertain }) => isCertain);
  const [target, { signal }] = [copy ?? worktree, checker.site];
  const broken = isDue ? await breakSources(target, checker.terms.checks, signal) : [];
  const finding =
    broken.length > 0 ? await judgeBroken(setting, withTests, await markOutput(target.root, broken, signal)) : {};
  if (!finding.fault) await noteHarmless(checker, worktree, leads);
  return finding;
}

async function judgeBroken(setting: Experiment, withTests: CheckRun[], output: MarkedOutput[]): Promise<Finding> {
  const { intact, leads } = setting;
  const { runs, seen } = await runAndWatch(setting, OLD_OUTPUT_SIGN);
  const old = output.find(({ sign, wasRebuilt }) => seen.has(sign) && !wasRebuilt());
  if (old) {
    const cause = `The checks run the code in ${oneLine(old.folder)} without building it first, so they would not see a change to its source.`;
    return { fault: { cause, cure: 'Have the checks build before they test.' } };
  }
  const noticing = failuresBeyond(trialOf('after', runs), trialOf('before', intact)).map(({ check }) => intact[check]);
  const blind = (withTests.length > 0 ? withTests : intact).filter((run) => !noticing.includes(run));
  const areAllBlind = blind.length === (withTests.length || intact.length);
  const check = blind[0]?.result.command;
  if (check === undefined || (withTests.length === 0 && !areAllBlind)) return {};

  const suspects = areAllBlind ? leads : leads.filter(({ isCertain }) => isCertain);
  const causes = suspects.length > 0 ? suspects : await traceLoading(setting);
  if (causes.length > 0) return { fault: describeBlindness(check, causes) };
  // Beside tests that notice, there may well be tests of types or of data.
  return areAllBlind ? { weakCheck: check } : {};
}

/** Finds a way to the checkout that nothing in the copy gives away, at the price of one more run. */
async function traceLoading(setting: Experiment): Promise<Obstacle[]> {
  const { worktree } = setting;
  const originals = movesOf(worktree).flatMap(({ from, to }) => (to === worktree.root ? [escapeRegExp(from)] : []));
  const copies = [worktree.root, setting.copy?.root ?? worktree.root].map(escapeRegExp);
  const loaded = new RegExp(
    `(?<![\\w.-])(?!${copies.join('|')})((?:${originals.join('|')})/[^\\s'"]*\\.(?:py|[cm]?[jt]s))\\b`,
    'g',
  );
  const [file] = (await runAndWatch(setting, loaded, TRACING)).seen;
  const cure = 'Keep the environment that they use inside the project, or activate it before you start Chaperone.';
  return file === undefined ? [] : [{ cause: `They load ${file}.`, cure }];
}

/** Runs the checks once more. `seen` has the first group of each match of the pattern in their output. */
async function runAndWatch(
  { checker: { terms, site }, copy, intact }: Experiment,
  pattern: RegExp,
  variables: Environment = {},
): Promise<{ runs: CheckRun[]; seen: Set<string> }> {
  const seen = new Set<string>();
  let recent = '';
  function onOutput(text: string): void {
    recent = recent.slice(-LONGEST_MATCH) + text;
    for (const [, group = ''] of recent.matchAll(pattern)) seen.add(group);
  }
  const limitMs = Math.max(HANG.leastMs, HANG.timesIntact * trialOf('before', intact).durationMs);
  const runs = await withTimeLimit({ limitMs, signal: site.signal }, (signal) =>
    createChecker(terms, { ...site, env: { ...site.env, ...variables }, signal, onOutput }).check(copy),
  );
  site.signal.throwIfAborted();
  return { runs, seen };
}

function describeBlindness(check: string, leads: Obstacle[]): Obstacle {
  const named = leads.slice(0, LEADS_NAMED);
  const causes = named.map(({ cause }) => oneLine(cause, 400)).join(' ');
  return {
    cause: `The tests of \`${oneLine(check, 200)}\` do not notice when all the source in a copy of the project is broken, so they test other code. ${causes}`,
    cure: [...new Set(named.map(({ cure }) => cure))].join(' '),
  };
}
