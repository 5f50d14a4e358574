import type { Checked, Ending } from '../core/events.js';
import type { Evidence } from '../core/evidence.js';
import type { CheckResult } from '../core/result.js';
import { plural } from '../core/text.js';
import { needsAnswer } from './blocked.js';
import { releaseQueued } from './calls.js';
import { backToWork, conclude, type Draft, enterStage, releaseStop } from './draft.js';
import { canGoBack, sendBack, spendFixRound } from './fix-rounds.js';
import * as messages from './messages.js';
import { startReview } from './review.js';

/** All that a round of checks and trials has shown. */
interface Judged {
  checked: Checked;
  /** The checks that did not pass and are not excused. */
  failed: CheckResult[];
  evidence: Evidence;
  /** Undefined where no hidden tests were run, or their run cannot be trusted. */
  hiddenFailures: number | undefined;
  /** A trial did not fit before the deadline, so another round would not either. */
  isOutOfTime: boolean;
}

/** A message or a call has come during the checks, so they have not seen all of the work. */
export function hasMoreWork(draft: Draft): boolean {
  return hasMessage(draft) || draft.state.queued.length > 0;
}

function hasMessage({ state, constants }: Draft): boolean {
  return !constants.interactive && (state.unsaid.length > 0 || state.agent.inTurn);
}

/** The only way to PASS. With `--review`, the reviewer can still withhold it. */
export function judgeRound(draft: Draft, judged: Judged): void {
  const isBackgroundBusy = draft.state.queued.length > 0 && !hasMessage(draft);
  const mayObject = !isBackgroundBusy && canGoBack(draft) && !judged.isOutOfTime && !draft.state.saidBlocked;
  const objections = mayObject ? [...messages.flawed(judged.checked.flaws), ...takeObjections(draft, judged)] : [];
  if (isBackgroundBusy) resumeBackground(draft);
  else if (objections.length > 0) spendFixRound(draft, objections.join('\n\n'));
  else if (hasMessage(draft)) sendBack(draft);
  else giveVerdict(draft, judged);
}

function giveVerdict(draft: Draft, judged: Judged): void {
  const refusal =
    flawed(judged) ??
    needsAnswer(draft) ??
    deferredCalls(draft) ??
    shortfall(draft, judged) ??
    hiddenShortfall(draft, judged) ??
    strictness(draft, judged) ??
    lackOfProof(draft, judged) ??
    missingChecks(draft, judged);
  if (refusal) conclude(draft, refusal);
  else if (draft.constants.withReview) startReview(draft, pass(judged));
  else conclude(draft, pass(judged));
}

/** What the agent is to mend. Under `strict`, doubts are put to it once, and then escalate. */
function takeObjections(draft: Draft, { checked, failed, evidence, hiddenFailures }: Judged): string[] {
  const { state, constants } = draft;
  const { strict, requireProof, fixRounds } = constants.settings;
  const unfinished = state.saidIncomplete ? [messages.FINISH_THE_TASK] : [];
  if (failed.length > 0)
    return [messages.checksFailed(failed, evidence, fixRounds - state.fixRounds - 1), ...unfinished];
  if (hiddenFailures) return [messages.hiddenFailed(hiddenFailures), ...unfinished];
  if (state.saidIncomplete || checked.flaws || hasMoreWork(draft)) return unfinished;
  if (evidence.doubts.length > 0 && (strict ? !state.toldDoubts : requireProof)) {
    state.toldDoubts = true;
    return [messages.doubted(evidence.doubts)];
  }
  return requireProof && evidence.level !== 'proven' && evidence.doubts.length === 0
    ? [messages.proveIt(evidence)]
    : [];
}

/** A subagent that was given up on has made a call, so the checks saw unfinished work. */
function resumeBackground(draft: Draft): void {
  backToWork(draft);
  enterStage(draft, 'implement');
  releaseStop(draft);
  draft.state.phase = { name: 'background', tasks: [] };
  releaseQueued(draft);
}

function flawed({ checked: { flaws } }: Judged): Ending | undefined {
  if (!flaws) return undefined;
  const { secrets, conflicts } = flaws;
  if (secrets.length > 0) {
    const summary = 'The work adds a secret to the project. If the value is none, resume with --not-secret NAME.';
    return { reason: 'secret_added', summary, trigger: secrets.join('\n') };
  }
  const summary = `Conflict markers are left in ${plural(conflicts.length, 'file')}.`;
  return { reason: 'conflict_markers', summary, trigger: conflicts.join(', ') };
}

function deferredCalls({ state: { deferred } }: Draft): Ending | undefined {
  if (deferred.length === 0) return undefined;
  const summary = `The work and the checks are over, with ${plural(deferred.length, 'call')} left for a person.`;
  return { reason: 'policy', summary, trigger: deferred.join('\n') };
}

function shortfall({ state }: Draft, { failed }: Judged): Ending | undefined {
  const after = state.fixRounds > 0 ? ` after ${plural(state.fixRounds, 'fix round')}` : '';
  const check = failed.find(({ status }) => status === 'failed') ?? failed[0];
  if (check?.status === 'report_missing') {
    const summary = `The wrapper exited 0 without writing a fresh report${after}.`;
    return { reason: 'report_missing', summary, trigger: check.command };
  }
  if (check) {
    return {
      reason: 'checks_failed',
      summary: `${plural(failed.length, 'check')} failed${after}.`,
      trigger: check.command,
    };
  }
  if (!state.saidIncomplete) return undefined;
  return {
    reason: 'incomplete',
    summary: `The agent says that the task is unfinished${after}.`,
    trigger: 'STATUS: incomplete',
  };
}

function hiddenShortfall({ constants }: Draft, { hiddenFailures, evidence }: Judged): Ending | undefined {
  const { hidden } = constants.settings;
  if (hidden === undefined || hiddenFailures === 0) return undefined;
  if (hiddenFailures === undefined) {
    const summary = 'The checks passed, but the hidden tests could not be run.';
    return { reason: 'internal_error', summary, trigger: evidence.summary };
  }
  const summary = `The checks passed, but ${plural(hiddenFailures, 'hidden test')} failed.`;
  return { reason: 'checks_failed', summary, trigger: `--hidden ${hidden}` };
}

function strictness({ constants }: Draft, { checked, evidence }: Judged): Ending | undefined {
  if (!constants.settings.strict) return undefined;
  const { unchanged, unknownBecause, weakenedTests, work } = checked;
  if (unknownBecause !== undefined) {
    const summary = 'The checks passed, but what the agent changed is not known.';
    return { reason: 'internal_error', summary, trigger: unknownBecause };
  }
  if (evidence.doubts.length > 0) {
    const trigger = evidence.doubts.map(({ detail }) => detail).join('\n');
    return { reason: 'tampered', summary: 'The checks passed, but there is reason to doubt them.', trigger };
  }
  // Trials that counted tests have shown what a changed test script does. Otherwise its text is all there is to go by.
  const isTried = evidence.level !== 'unknown' && checked.checks.some(({ tests }) => tests);
  const weakened = isTried && work ? work.lostTests : weakenedTests;
  if (weakened.length > 0) {
    return { reason: 'tampered', summary: 'The tests were weakened during the run.', trigger: weakened.join('\n') };
  }
  return unchanged && !constants.hasNoTask
    ? { reason: 'no_changes', summary: 'The agent changed nothing.', trigger: null }
    : undefined;
}

function lackOfProof({ constants }: Draft, { evidence }: Judged): Ending | undefined {
  if (!constants.settings.requireProof || evidence.level === 'proven') return undefined;
  return {
    reason: 'unproven',
    summary: `The checks passed, but ${evidence.level === 'partial' ? 'a part of the change is untested' : 'nothing proves the change'}.`,
    trigger: evidence.summary,
  };
}

function missingChecks({ constants }: Draft, { checked }: Judged): Ending | undefined {
  if (checked.checks.length === constants.checks.length) return undefined;
  return { reason: 'internal_error', summary: 'Not every check was run.', trigger: null };
}

function pass({ checked: { checks } }: Judged): Ending {
  if (checks.length === 0) {
    return { reason: 'unverified', summary: 'The agent finished. There were no checks to confirm it.', trigger: null };
  }
  const excused = checks.some(({ status }) => status !== 'passed') ? ', apart from excused tests' : '';
  const summary = `The agent finished, and ${plural(checks.length, 'check')} passed${excused}.`;
  return { reason: 'verified', summary, trigger: null };
}
