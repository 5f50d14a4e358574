// Which trials a round needs, and what they show. docs/evidence.md explains the reasoning with examples.
import type { Doubt } from '../../core/evidence.js';
import type { CopyTrialKind, Trial, Work } from '../../core/trials.js';
import { doubtAbout, findIgnoredFailures, findStoppedByCode, findVanished, listNames } from './doubts.js';
import { type Failure, failsIn, failuresBeyond, findTest, namesOf, notPassingIn, passingIn } from './failures.js';
import { findBlindTests } from './new-forms.js';
import { doubtReplacements } from './replacements.js';

/** A round whose checks have passed, or are excused. */
export interface Round {
  before: Trial | undefined;
  after: Trial;
  work: Work;
  /** The trials in a copy that have been made so far. */
  made: Trial[];
  withHidden: boolean;
  /** False under `--no-trials`. */
  withTrials: boolean;
}

export interface Findings {
  doubts: Doubt[];
  /** What fails without the agent's code and passes with it. */
  proof: Failure[];
  changedExpectations: Failure[];
  /** The trials that stand for the old code with the old harness, and the new code with the old harness. */
  before?: Trial;
  oldTests?: Trial;
  /** And for the old code with the new harness. */
  oldCode?: Trial;
  /** How many hidden tests failed. Undefined where they were not run, or their run cannot be trusted. */
  hiddenFailures?: number;
  /** Why the examination could not be finished. */
  unknownBecause?: string;
}

/** It yields the trial that it needs next, and is given that trial's outcome. */
type Steps<Value = void> = Generator<CopyTrialKind, Value, Trial>;

const COPY_DIFFERS = 'a copy of the project does not behave like the project itself';

/** Tests that were rewritten may have been weakened. Where the trials could not tell, that is a doubt itself. */
export function doubtUntried(
  { after, work }: Pick<Round, 'after' | 'work'>,
  findings: Findings,
  because: string,
): Doubt[] {
  const { oldTests, doubts, hiddenFailures } = findings;
  const areCleared = oldTests !== undefined && failuresBeyond(oldTests, after).length === 0;
  if (areCleared || doubts.length > 0 || hiddenFailures) return [];
  return doubtAbout(
    'tests_untried',
    `Since ${because}, no trial shows that these files ask as much as before`,
    work.rewritten,
  );
}

/** Goes through the examination from its start, as far as the trials that have been made allow. */
export function examine(round: Round): { next: CopyTrialKind } | Findings {
  const findings: Findings = { doubts: [], proof: [], changedExpectations: [], before: round.before };
  const steps = stepsOf(round, findings);
  for (let step = steps.next(); !step.done; ) {
    const next = step.value;
    const trial = round.made.find(({ kind }) => kind === next);
    if (!trial) return { next };
    if (trial.problem !== undefined) return { ...findings, unknownBecause: trial.problem };
    step = steps.next(trial);
  }
  return findings;
}

function* stepsOf(round: Round, findings: Findings): Steps {
  const { before, after, work, withHidden, withTrials } = round;
  // These need no copy, so they stand even if none can be made.
  if (before) findings.doubts.push(...findIgnoredFailures(before, after));
  if (before && work.freelyChanged.length === 0) findings.doubts.push(...findVanished(before, after, work));

  const hiddenFailures = withHidden ? failuresBeyond(yield 'hidden', after) : [];
  // The hidden tests run without the ignored files too, so their passing answers for the patch alone.
  const isPatchShown = withHidden && hiddenFailures.length === 0;
  if (isPatchShown) findings.hiddenFailures = 0;
  const needsIgnored =
    withTrials && !isPatchShown && work.ignoredFiles.length > 0 && (yield* tryPatchAlone(round, findings));
  if (hiddenFailures.length > 0) {
    const confirmed = yield* confirm(round, hiddenFailures);
    if (confirmed.length > 0) findings.hiddenFailures = confirmed.length;
    else findings.unknownBecause = COPY_DIFFERS;
  } else if (before && !needsIgnored) {
    yield* compareWithOld(round, before, findings);
  } else if (withTrials && !needsIgnored && work.changesOldHarness) {
    yield* tryOldTestsAlone(round, findings);
  }
}

/** Without a before trial nothing can be proven, but the old tests can still clear the new ones. */
function* tryOldTestsAlone(round: Round, findings: Findings): Steps {
  findings.oldTests = yield 'old_tests';
  const failing = yield* trust(round, findings.oldTests, failuresBeyond(findings.oldTests, round.after));
  const lead = 'These tests fail on the new code as they were written, and no trial shows how they did at the start';
  findings.doubts.push(...doubtAbout('tests_untried', lead, namesOf(failing)));
}

/** True if the checks fail without the ignored files. */
function* tryPatchAlone(round: Round, findings: Findings): Steps<boolean> {
  const failures = failuresBeyond(yield 'patch_alone', round.after);
  if (failures.length === 0) return false;
  if ((yield* confirm(round, failures)).length === 0) {
    findings.unknownBecause = COPY_DIFFERS;
  } else {
    const detail = `The checks pass only with ignored files that the patch does not hold: ${listNames(round.work.ignoredFiles)}.`;
    findings.doubts.push({ kind: 'outside_patch', detail });
  }
  return true;
}

function* compareWithOld(round: Round, atStart: Trial, findings: Findings): Steps {
  const { after, work } = round;
  const { trees } = work;
  // What failed for want of a dependency that the agent has since installed says nothing about the old code.
  const before = work.installs > 0 && failuresBeyond(atStart, after).length > 0 ? yield 'before_again' : atStart;
  function* tryTree(tree: string, kind: CopyTrialKind): Steps<Trial> {
    if (tree === trees.snapshot) return after;
    return tree === trees.baseline ? before : yield kind;
  }

  const oldTests = yield* tryTree(trees.oldTests, 'old_tests');
  Object.assign(findings, { before, oldTests });
  if (work.freelyChanged.length === 0 && findings.doubts.length === 0) {
    findings.doubts.push(...findStoppedByCode(before, oldTests, after));
  }
  const rewritten = failuresBeyond(oldTests, after);
  // An old test that no longer loads fails too, though only its file is named.
  const notLoaded = rewritten.some(({ extent }) => extent !== 'test')
    ? failuresBeyond(before, after).filter(notPassingIn(oldTests))
    : [];
  const failedAtStart = [...rewritten.filter(notPassingIn(before)), ...notLoaded];
  if (failedAtStart.length > 0) {
    const confirmed = yield* trust(round, oldTests, failedAtStart);
    const lead = 'These tests failed at the start and, as they were written, still fail on the new code';
    findings.doubts.push(...doubtAbout('tests_changed', lead, namesOf(confirmed)));
    if (confirmed.length === 0) findings.unknownBecause = COPY_DIFFERS;
    return;
  }
  // No outcome of the old code could take a doubt back.
  if (findings.doubts.length > 0 && rewritten.length === 0) return;

  const oldCode = yield* tryTree(trees.oldCode, 'old_code');
  findings.oldCode = oldCode;
  if (work.freelyChanged.length > 0) findings.doubts.push(...findVanished(before, after, work, [oldTests, oldCode]));
  // Old imports that no longer load say nothing of what the tests ask.
  const changed = work.changesOnlyImports ? rewritten.filter(({ extent }) => extent === 'test') : rewritten;
  const blind = findBlindTests(changed, { before, after, oldCode }, work);
  if (blind.length > 0) return yield* doubtBlindTests(round, blind, findings);

  const failing = failuresBeyond(oldCode, after);
  // A test that failed at the start and passes in a copy has shown both outcomes there already.
  const isShown = (failure: Failure): boolean =>
    failsIn(atStart, failure) && isCopy(oldTests) && !failsIn(oldTests, failure);
  const isControlled = rewritten.length === 0 && failing.every(isShown);
  findings.proof = isControlled ? failing : yield* trust(round, oldCode, failing);
  findings.changedExpectations = yield* trust(round, oldTests, changed);
  if (failing.length > 0 && findings.proof.length === 0) findings.unknownBecause = COPY_DIFFERS;
  else findings.doubts.push(...doubtReplacements(work, findings.changedExpectations, findings.proof, oldCode));
}

/** A copy that in truth runs the project's own, new code would look just the same. It would fail these tests again. */
function* doubtBlindTests({ after }: Round, blind: Failure[], findings: Findings): Steps {
  const fails = notPassingIn(yield 'before_again');
  const confirmed = blind.filter((test) => !fails(test));
  const isLost = findings.doubts.some(({ kind }) => kind === 'tests_vanished');
  const present = confirmed.filter(({ check, name }) => !isLost || findTest(after.checks[check], name));
  const lead = 'The new code fails these tests as they were written, and they were changed to pass with or without it';
  findings.doubts.push(...doubtAbout('tests_changed', lead, namesOf(present)));
  if (confirmed.length === 0) findings.unknownBecause = COPY_DIFFERS;
}

function isCopy({ kind, inCopy = false }: Trial): boolean {
  return inCopy || (kind !== 'before' && kind !== 'after');
}

function* trust(round: Round, source: Trial, failures: Failure[]): Steps<Failure[]> {
  return isCopy(source) && failures.length > 0 ? yield* confirm(round, failures) : failures;
}

/** Keeps the failures that are not the copy's own fault: those that a copy of the snapshot does not have. */
function* confirm({ made, after }: Round, failures: Failure[]): Steps<Failure[]> {
  const isSoundCopy = (trial: Trial): boolean =>
    ['hidden', 'patch_alone'].includes(trial.kind) && !trial.problem && failuresBeyond(trial, after).length === 0;
  if (made.some(isSoundCopy)) return failures;
  const control = yield 'after_again';
  const flawedChecks = new Set(failuresBeyond(control, after).map(({ check }) => check));
  const passes = passingIn(control);
  return failures.filter((failure) => !flawedChecks.has(failure.check) || passes(failure));
}
