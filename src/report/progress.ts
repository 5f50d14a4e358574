import { relative } from 'node:path';
import { agentsOf, DEFAULT_AGENT } from '../core/agent-names.js';
import { showNewRule } from '../core/allow-rule.js';
import { formatDuration } from '../core/duration.js';
import type { Decided, JournalEvent, Started, Timed } from '../core/events.js';
import type { RunView } from '../core/fold.js';
import type { CheckResult } from '../core/result.js';
import { oneLine, plural } from '../core/text.js';
import type { Trial, TrialKind } from '../core/trials.js';
import { verdictOf } from '../core/verdict.js';
import { describeTakeover, titleOf } from './agents.js';
import { describeReview } from './evidence.js';

const TOLD = {
  checks: 'sent back to the agent',
  loop: 'told the agent that it is in a loop',
  failures: 'told the agent that most of its calls fail',
  plan: 'planning is over',
};

const TRIALS: Record<TrialKind, string> = {
  before: 'before the work',
  after: 'after the work',
  old_tests: 'old tests on the new code',
  old_code: 'new tests on the old code',
  patch_alone: 'the patch alone',
  hidden: 'with the hidden tests',
  before_again: 'the old project in a copy',
  after_again: 'the new project in a copy',
  hunks: 'one hunk at a time',
  lines: 'the new lines',
};

/** What an event means to somebody who watches the run, or undefined if it is not worth a line. */
export function describeEvent(event: JournalEvent, view: RunView): string | undefined {
  const lines = linesOf(event, view);
  return lines.length === 0 ? undefined : lines.map((line) => oneLine(line, 400)).join('\n');
}

function linesOf(event: JournalEvent, { started, fixRounds }: RunView): string[] {
  switch (event.type) {
    case 'started':
      return describeStart(event);
    case 'agent_started':
      if (agentsOf(started.settings).every((name) => name === DEFAULT_AGENT)) return [];
      return [`${titleOf(event.name)} ${event.resumed ? 'resumed' : 'started'}`];
    case 'taken_over':
      return [describeTakeover(event.takeover)];
    case 'dialog':
      return [`answered the ${event.name} dialog: ${event.answer}`];
    case 'decision':
      return [describeDecision(event)];
    case 'held':
      return event.kind === 'question'
        ? [`waiting for an answer: chaperone send ${started.runId} "…"`]
        : [`waiting for a person: chaperone approve ${started.runId}, or chaperone deny ${started.runId}`];
    case 'control':
      return [`${event.control.action}, by request`];
    case 'policy_amended':
      return event.rules.map((rule) => `added to the policy: ${showNewRule(rule)}`);
    case 'question':
      return [`the agent asks: ${event.text}`];
    case 'stage':
      return [`stage: ${event.stage}`];
    case 'checked':
      return [
        ...event.checks.map(describeCheck),
        ...(event.flaws?.secrets ?? []).map((place) => `secret: ${place}`),
        ...(event.flaws?.conflicts ?? []).map((path) => `conflict markers: ${path}`),
      ];
    case 'list_read':
      return [
        event.outcome === 'written'
          ? `wrote ${event.file}`
          : `list ${event.outcome.replace('_', ' ')}: ${event.problem}`,
      ];
    case 'tried':
      return [describeTrial(event.trial)];
    case 'evidence':
      return event.evidence.doubts.map(({ detail }) => `doubt: ${detail}`);
    case 'review_started':
      return ['a reviewer reads the change'];
    case 'reviewed':
      return [`review: ${describeReview(event.review)}`];
    case 'told':
      return [
        TOLD[event.about] +
          (event.about === 'checks' ? ` (fix round ${fixRounds} of ${started.settings.fixRounds})` : ''),
      ];
    case 'provider_fault':
      return [`the provider failed: ${event.message}`];
    case 'recovery_started':
      return [`recovering (${event.reason.replaceAll('_', ' ')}): ${event.action.replaceAll('_', ' ')}`];
    case 'recovery_ended':
      return [`${event.recovery.action.replaceAll('_', ' ')}: ${event.recovery.outcome}`];
    case 'slept':
      return [`the machine slept, or the run was suspended, for ${formatDuration(event.ms)}: that time is not counted`];
    case 'warning':
      return [`warning: ${event.text}`];
    case 'verdict':
      return [`verdict: ${verdictOf(event.reason)} (${event.reason})`];
    default:
      return [];
  }
}

function describeStart({
  runId,
  resumedFrom,
  at,
  deadline,
  policy,
  payer,
  project,
  worktree,
}: Timed<Started>): string[] {
  const limit = deadline === null ? 'none' : formatDuration(deadline - at);
  const name = policy.name.startsWith(`${project}/`) ? relative(project, policy.name) : policy.name;
  return [
    `run ${runId}${resumedFrom === null ? '' : `, resuming ${resumedFrom}`}${worktree ? `, on branch ${worktree.branch}` : ''}`,
    `deadline: ${limit} · policy: ${name} · who pays: ${payer}`,
  ];
}

function describeDecision({ decision, call, reason }: Decided): string {
  if (decision === 'allow') return `allowed: ${oneLine(call, 160)}`;
  return `${decision === 'deny' ? 'denied' : 'escalated'}: ${oneLine(call, 160)} — ${reason}`;
}

function describeCheck({ command, status, tests, durationMs }: CheckResult): string {
  const counts = tests ? `${tests.passed} of ${tests.total} tests passed, ` : '';
  return `check ${status.replace('_', ' ')}: ${command} (${counts}${formatDuration(durationMs)})`;
}

export function describeTrial({ kind, checks, durationMs, problem, lines, blindHunk }: Trial): string {
  if (problem !== undefined) return `${TRIALS[kind]}: not known, since ${problem}`;
  const took = formatDuration(durationMs);
  if (kind === 'hunks')
    return `${TRIALS[kind]}: ${blindHunk ? 'one breaks' : 'none breaks'} an old test unnoticed (${took})`;
  if (lines) {
    const mutants = lines.units.flatMap((unit) => unit.mutants);
    const noticed = mutants.filter(({ outcome }) => outcome === 'noticed').length;
    return `${TRIALS[kind]}: the tests noticed ${noticed} of ${plural(mutants.length, 'mutant')} (${took})`;
  }
  const failing = checks.filter(({ passed }) => !passed);
  const tests = failing.reduce((sum, { counts }) => sum + (counts?.failed ?? 0), 0);
  const outcome =
    tests > 0
      ? `${plural(tests, 'test')} failed`
      : failing.length > 0
        ? `${plural(failing.length, 'check')} failed`
        : 'passed';
  return `${TRIALS[kind]}: ${outcome} (${took})`;
}
