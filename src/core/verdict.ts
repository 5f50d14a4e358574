export const REASONS = {
  PASS: ['verified', 'unverified', 'listed'],
  FAIL: [
    'checks_failed',
    'report_missing',
    'incomplete',
    'no_changes',
    'agent_exited',
    'unproven',
    'review_rejected',
    'secret_added',
    'conflict_markers',
    'bad_list',
  ],
  ESCALATE: [
    'policy',
    'needs_answer',
    'circuit_breaker',
    'loop',
    'tampered',
    'claude_not_found',
    'hooks_unavailable',
    'sandbox_unavailable',
    'checks_unavailable',
    'unknown_dialog',
    'billing',
    'authentication',
    'provider_unavailable',
    'budget',
    'resources',
    'list_not_written',
    'interrupted',
    'supervisor_lost',
    'internal_error',
  ],
  TIMEOUT: ['stalled', 'deadline'],
} as const;

export type Verdict = keyof typeof REASONS;
export type Reason = (typeof REASONS)[Verdict][number];

export const VERDICTS = Object.keys(REASONS) as Verdict[];

export const EXIT_CODES = { PASS: 0, FAIL: 1, usage: 2, ESCALATE: 3, TIMEOUT: 4, unfinished: 5 } as const;

/** Every reason belongs to one verdict, so the two cannot disagree. */
export function verdictOf(reason: Reason): Verdict {
  return VERDICTS.find((verdict) => (REASONS[verdict] as readonly Reason[]).includes(reason)) ?? 'ESCALATE';
}
