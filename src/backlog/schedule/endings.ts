// What the end of a run, or of a merge, means for its task and for the backlog.
import { AGENT_NAMES } from '../../core/agent-names.js';
import type { BacklogFault } from '../../core/backlog.js';
import { SECOND } from '../../core/duration.js';
import { oneLine } from '../../core/text.js';
import { countTokens } from '../../core/usage.js';
import { type Reason, verdictOf } from '../../core/verdict.js';
import { profileOf } from '../../profiles/profiles.js';
import { hasOwnChecks } from '../task.js';
import type { BacklogEvent, Halt, JobEnding, Next, RunDigest } from './events.js';
import { takeoversOf } from './spent-agents.js';
import { type BacklogState, isBudgetSpent, type TaskState } from './state.js';

/** How often one attempt's work goes back to its agent after it did not land. */
export const MAX_HAND_BACKS = 3;
/** A run that is lost this often in a row is probably the cause of it. */
export const MAX_LOSSES = 5;
/** Clocks differ, and a reset time in the past must not start runs without pause. */
const LIMIT_MARGIN = 5 * SECOND;

const ACCOUNT_FAULTS: Reason[] = ['billing', 'authentication'];
/** These would end every task alike, unless the task's own settings are the cause. */
const SHARED_FAULTS: Partial<Record<Reason, Halt['cause']>> = {
  provider_unavailable: 'account',
  claude_not_found: 'fault',
  hooks_unavailable: 'fault',
  sandbox_unavailable: 'fault',
};

/** An executor gives any other `internal_error` than a failed setup as a lost job. */
const CHECK_FAULTS: Reason[] = ['checks_unavailable', 'internal_error'];

export interface Judgement {
  next: Next;
  /** What it means for the whole backlog. */
  also?: BacklogEvent;
}

export function judgeEnding(state: BacklogState, entry: TaskState, ending: JobEnding, now: number): Judgement {
  if (entry.droppedWith !== undefined) return { next: 'dropped' };
  const judgement = judgeRun(state, entry, ending, now);
  const hasNewReply = entry.replies.length > (entry.runs.at(-1)?.replies ?? 0);
  return hasNewReply ? { ...judgement, next: 'continue' } : judgement;
}

function judgeRun(state: BacklogState, entry: TaskState, ending: JobEnding, now: number): Judgement {
  if (ending.kind === 'lost') {
    if (state.halt || entry.lossesInARow + 1 < MAX_LOSSES) return { next: 'continue' };
    return ending.began ? { next: 'escalated' } : halting('fault', `No run can start: ${ending.why}`);
  }
  const { digest, work } = ending;
  const { reason, summary } = digest;
  const verdict = verdictOf(reason);
  if (ending.isUnmergeable) return { next: 'escalated' };
  if (reason === 'no_changes' || (verdict === 'PASS' && digest.hasChanges === false)) return { next: 'unchanged' };
  if (verdict === 'PASS' && work !== null) return { next: 'merge' };
  if (verdict !== 'ESCALATE') return { next: afterFailure(state, entry) };
  const resetAt = firstReset(ending);
  if (ACCOUNT_FAULTS.includes(reason) && resetAt === null) {
    return namesItsAgents(entry) ? { next: 'escalated' } : halting('account', summary);
  }
  if (resetAt !== null) {
    const until = Math.max(resetAt + LIMIT_MARGIN, now + LIMIT_MARGIN, state.limitUntil ?? 0);
    return { next: 'continue', also: { type: 'limit_reached', until } };
  }
  if (isCheckFault(digest) && !isOwnFault(state, entry, digest)) {
    const cure = '`chaperone doctor --run-checks` tries the setup and the checks in a copy.';
    return { next: 'continue', also: { type: 'halted', ...haltFor({ cause: summary, cure, output: digest.detail }) } };
  }
  if (reason === 'unknown_dialog' && !choosesItsAgent(entry) && !isSameDialog(entry, digest)) {
    return halting('fault', `${summary} The screen shows: ${oneLine(digest.detail, 300)}`);
  }
  if (digest.isAgentUnfit && !choosesItsAgent(entry))
    return halting('fault', `${summary} ${oneLine(digest.detail, 300)}`);
  const cause = SHARED_FAULTS[reason];
  if (cause && !choosesItsAgent(entry)) return halting(cause, summary);
  return { next: reason === 'budget' && hitTotalBudget(state, entry) ? 'continue' : 'escalated' };
}

/** Where neither agent can go on, the one whose usage limit resets first will. */
function firstReset(ending: Extract<JobEnding, { kind: 'ended' }>): number | null {
  const { reason } = ending.digest;
  if (!ACCOUNT_FAULTS.includes(reason) && reason !== 'provider_unavailable') return ending.resetAt;
  const ofOther = takeoversOf(ending).flatMap(({ resetAt }) => (resetAt === null ? [] : Date.parse(resetAt)));
  const times = [...ofOther, ...(ending.resetAt === null || ACCOUNT_FAULTS.includes(reason) ? [] : [ending.resetAt])];
  return times.length === 0 ? null : Math.min(...times);
}

/** A dialog that only this task's work brings up must not pause the backlog at every resume. */
function isSameDialog({ digest: earlier }: TaskState, { reason, detail }: RunDigest): boolean {
  return earlier?.reason === reason && earlier.detail === detail;
}

export function isCheckFault({ reason, isAgentUnfit }: RunDigest): boolean {
  return CHECK_FAULTS.includes(reason) && !isAgentUnfit;
}

export function haltFor(fault: BacklogFault): Halt {
  return { cause: 'fault', why: fault.cause, fault };
}

/**
 * Once the agent has changed files, the change is the cause if the checks worked in a rehearsal on this machine.
 * Without that proof the backlog pauses, but only once for the same task.
 */
function isOwnFault({ rehearsal, started }: BacklogState, entry: TaskState, digest: RunDigest): boolean {
  if (hasOwnChecks(entry.task)) return true;
  if (!digest.hasChanges) return false;
  const hasPausedBefore = entry.digest !== undefined && entry.digest.hasChanges === true && isCheckFault(entry.digest);
  return hasPausedBefore || (rehearsal.phase === 'passed' && !started.fleet);
}

export function judgeSetback(state: BacklogState, entry: TaskState): Next {
  if (entry.isRequeued) return entry.task.isByHand ? 'escalated' : 'continue';
  return entry.handBacks < MAX_HAND_BACKS ? 'continue' : afterFailure(state, entry);
}

function afterFailure({ limits }: BacklogState, { failedAttempts }: TaskState): Next {
  return failedAttempts + 1 < limits.attempts ? 'retry' : 'failed';
}

function halting(cause: Halt['cause'], why: string): Judgement {
  return { next: 'continue', also: { type: 'halted', cause, why } };
}

/** Its accounts need not be those of the other tasks. */
function namesItsAgents({ task: { settings = {} } }: TaskState): boolean {
  return [settings.agent, settings.reviewAgent].some((value) => value !== undefined);
}

function choosesItsAgent(entry: TaskState): boolean {
  const { settings = {} } = entry.task;
  const keys = ['model', 'sandbox', ...AGENT_NAMES.flatMap((name) => profileOf(name).settings)] as const;
  return namesItsAgents(entry) || keys.some((key) => settings[key] !== undefined);
}

/** The budget may have been raised since the run was given what was left of it. */
function hitTotalBudget(state: BacklogState, { runs }: TaskState): boolean {
  const run = runs.at(-1);
  const hitCost = run?.maxCost != null && (run.usage.costUsd ?? 0) >= run.maxCost;
  const hitTokens = run?.maxTokens !== undefined && countTokens(run.usage) >= run.maxTokens;
  return isBudgetSpent(state) || hitCost || hitTokens;
}
