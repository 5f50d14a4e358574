// A round of checks: from the agent's stop, through the trials, to the evidence.
import { SECOND } from '../core/duration.js';
import type { Checked } from '../core/events.js';
import { unknownEvidence } from '../core/evidence.js';
import type { CopyTrialKind, ProbeKind, Trial } from '../core/trials.js';
import { releaseQueued } from './calls.js';
import { conclude, type Draft, record, timeLeft, warn } from './draft.js';
import type { Effect } from './effects.js';
import { doubtAbout } from './evidence/doubts.js';
import { doubtUntried, examine, type Findings } from './evidence/examine.js';
import { describeStop, findExcused } from './evidence/excuses.js';
import { failuresOf, namesOf } from './evidence/failures.js';
import { findFlaky, sightingOf } from './evidence/flaky.js';
import { doubtBlindHunk } from './evidence/lines.js';
import { sumUp } from './evidence/summary.js';
import * as messages from './messages.js';
import type { OpenRound } from './state.js';
import { hasMoreWork, judgeRound } from './verdicts.js';

/** Left before the deadline for stopping a trial and giving the verdict. */
const CLOSING_TIME = 3 * SECOND;
/** A trial may take this much longer than three runs of the checks. Old code can hang on a new test. */
const SPARE_TIME = 60 * SECOND;

/** Two for each of the hunks that are tried. */
const HUNK_RUNS = 16;

const NO_TIME = 'there was no time left for the trials';

export function onChecked(draft: Draft, checked: Checked): void {
  const { state } = draft;
  if (state.phase.name !== 'checking' || state.trials.round) return;
  if (checked.tampered.length > 0) {
    const summary = 'Protected files changed during the run, so its checks prove nothing.';
    conclude(draft, { reason: 'tampered', summary, trigger: checked.tampered.join(', ') });
    return;
  }
  const { after, work } = checked;
  const stops = draft.constants.settings.allowFailing?.length ? (after?.checks ?? []) : [];
  for (const { mayStopAt } of stops) if (mayStopAt !== undefined) warn(draft, describeStop(mayStopAt));
  const seen = after && work ? [sightingOf(after, work.conditions)] : [];
  state.trials = { ...state.trials, sightings: [...state.trials.sightings, ...seen] };
  advance(draft, { checked, made: [] });
}

export function onTried(draft: Draft, trial: Trial, conditions?: string): void {
  const { state } = draft;
  const { round, sightings } = state.trials;
  if (trial.kind === 'before') {
    const seen = conditions === undefined || trial.problem ? [] : [sightingOf(trial, conditions)];
    state.trials = { ...state.trials, before: trial, sightings: [...sightings, ...seen] };
    // A resumed run inherits its before trial, and its agent has been told already.
    const failing = conditions === undefined ? [] : namesOf(failuresOf(trial));
    if (failing.length > 0) state.notes.push(messages.alreadyFailing(failing));
    state.awaitsBeforeTrial = false;
    releaseQueued(draft);
  } else if (state.phase.name === 'checking' && round?.awaited === trial.kind) {
    advance(draft, { ...round, made: [...round.made, trial] });
  }
}

/** At the deadline, the checks have had their say. False if no trial is under way. */
export function giveUpTrial(draft: Draft): boolean {
  const kind = draft.state.trials.round?.awaited;
  if (kind !== undefined) onTried(draft, { kind, checks: [], durationMs: 0, problem: NO_TIME });
  return kind !== undefined;
}

/** Asks for the next trial or, when none is needed, records the evidence and lets the verdict follow. */
function advance(draft: Draft, round: OpenRound): void {
  const { state, constants } = draft;
  const { checked } = round;
  const { after, work } = checked;
  const before = state.trials.before?.problem === undefined ? state.trials.before : undefined;
  const excused = after ? findExcused(after, before, constants.settings.allowFailing ?? []) : [];
  const failed = checked.checks.filter(({ status }, index) => status !== 'passed' && !excused.includes(index));

  let findings: Findings = { doubts: [], proof: [], changedExpectations: [], before };
  if (after && work && failed.length === 0 && !checked.flaws && !hasMoreWork(draft)) {
    const withHidden = constants.settings.hidden !== undefined;
    const found = examine({ before, after, work, made: round.made, withHidden, withTrials: constants.withTrials });
    if ('next' in found) {
      startTrial(draft, round, found.next, after.durationMs);
      return;
    }
    findings = found;
  }

  const { sightings } = state.trials;
  const flaky = doubtAbout(
    'flaky',
    'These both failed and passed on the same files',
    work ? findFlaky(sightings, work.conditions) : [],
  );
  const unknownBecause = findings.unknownBecause ?? whyUntried(draft, checked);
  const isPassing = failed.length === 0 && !findings.hiddenFailures;
  const wasExamined =
    after && work && isPassing && constants.withTrials && checked.checks.length > 0 && !hasMoreWork(draft);
  const untried = wasExamined && unknownBecause ? doubtUntried({ after, work }, findings, unknownBecause) : [];
  const doubts = [...findings.doubts, ...untried, ...flaky, ...round.made.flatMap(doubtBlindHunk)];
  const probe = wasExamined && !unknownBecause && doubts.length === 0 ? nextProbe(draft, round, findings) : undefined;
  if (after && probe) {
    startProbe(draft, round, probe, after);
    return;
  }
  const lines = round.made.find(({ kind }) => kind === 'lines');
  const hunks = round.made.find(({ kind }) => kind === 'hunks');
  if (hunks?.problem) warn(draft, `Not every hunk was tried against the changed tests, since ${hunks.problem}.`);
  const evidence =
    after && checked.checks.length > 0
      ? sumUp({ ...findings, doubts, unknownBecause, after, work, isPassing, lines, flaky: findFlaky(sightings) })
      : unknownEvidence(unknownBecause ?? 'the tests were not read', work?.trees.snapshot);
  const canBeExcused =
    after !== undefined && findExcused(after, before, ['*']).length === failed.length + excused.length;

  state.trials = { ...state.trials, round: undefined };
  record(draft, { type: 'evidence', evidence, excused, sightings, canBeExcused: failed.length > 0 && canBeExcused });
  const isOutOfTime = round.made.some(({ problem }) => problem === NO_TIME);
  judgeRound(draft, { checked, failed, evidence, hiddenFailures: findings.hiddenFailures, isOutOfTime });
}

function startTrial(draft: Draft, round: OpenRound, kind: CopyTrialKind, usualMs: number): void {
  const available = timeLeft(draft) - CLOSING_TIME;
  const limitMs = Math.min(available, 3 * usualMs + SPARE_TIME);
  startIfItFits(draft, round, { type: 'trial', kind, limitMs }, available >= usualMs);
}

function startIfItFits(
  draft: Draft,
  round: OpenRound,
  effect: Extract<Effect, { type: 'trial' | 'probe' }>,
  fits: boolean,
): void {
  const { kind } = effect;
  if (!fits) {
    advance(draft, { ...round, made: [...round.made, { kind, checks: [], durationMs: 0, problem: NO_TIME }] });
    return;
  }
  draft.state.trials = { ...draft.state.trials, round: { ...round, awaited: kind } };
  record(draft, { type: 'trial_started', kind });
  draft.effects.push(effect);
}

/** The hunks come first, since they can raise a doubt, and only matter where an old test fails on the new code. */
function nextProbe({ constants }: Draft, { made, checked }: OpenRound, findings: Findings): ProbeKind | undefined {
  const { trees } = checked.work ?? {};
  const wanted: ProbeKind[] = [
    ...(findings.changedExpectations.some(({ extent }) => extent === 'test') ? ['hunks' as const] : []),
    ...(constants.settings.probeTime && trees?.oldCode !== trees?.snapshot ? ['lines' as const] : []),
  ];
  return wanted.find((kind) => !made.some((trial) => trial.kind === kind));
}

/** A probe leaves half of the time that is left, for a fix round or the reviewer. */
function startProbe(draft: Draft, round: OpenRound, kind: ProbeKind, after: Trial): void {
  const { constants } = draft;
  const wantedMs = kind === 'lines' ? (constants.settings.probeTime ?? 0) : HUNK_RUNS * after.durationMs + SPARE_TIME;
  const limitMs = Math.min(wantedMs, (timeLeft(draft) - CLOSING_TIME) / 2);
  startIfItFits(draft, round, { type: 'probe', kind, limitMs, after, made: round.made }, limitMs > 0);
}

function whyUntried(draft: Draft, { checks, work, flaws, unknownBecause }: Checked): string | undefined {
  const { before } = draft.state.trials;
  if (checks.length === 0) return 'there were no checks';
  if (!draft.constants.withTrials) return 'the trials are turned off';
  if (!work) return unknownBecause ?? 'the changes are not known';
  if (flaws) return 'the work cannot pass as it is';
  if (hasMoreWork(draft)) return 'the agent had more work to do';
  return before ? before.problem : 'the checks were not run before the work';
}
