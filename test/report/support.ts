import { mkdirSync } from 'node:fs';
import { unknownEvidence } from '../../src/core/evidence.js';
import type { CheckResult, Result } from '../../src/core/result.js';
import { type Reason, verdictOf } from '../../src/core/verdict.js';
import { runFolder } from '../../src/journal/folders.js';
import { tempDir, writeFiles } from '../support/temp.js';

export const STARTED_AT = Date.parse('2026-03-01T10:00:00Z');

/** What a CI system or a terminal would obey. */
export const COMMAND =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what is looked for
  /^\s*::|##\[|##vso\[|##teamcity\[|section_(?:start|end):|[\x00-\x08\x0b-\x1f\x7f-\x9f]/im;

/** Text that means something in every format. */
export const AWKWARD = [
  '::error::one',
  '  ::stop-commands::two ##[error]three\r::warning::four \x1b[31m\x00',
  '```',
  '</pre></script><img src=x onerror="document.title=1"><script>document.title=1</script>',
  '![x](https://example.com/x.png) @everyone ]]> & \ud800 \uffff "\'',
].join('\n');

export function aCheck(more: Partial<CheckResult> = {}): CheckResult {
  const tests = { total: 12, passed: 12, failed: 0, skipped: 0 };
  const check = { command: 'npm test', exitCode: 0, durationMs: 1500, outputTail: 'all good', suggestedFix: null };
  return { ...check, status: 'passed', tests, ...more };
}

export function aFailedCheck(more: Partial<CheckResult> = {}) {
  const tests = { total: 12, passed: 10, failed: 2, skipped: 0 };
  return aCheck({ status: 'failed', exitCode: 1, tests, outputTail: 'expected 3\n\nreceived -1\n', ...more });
}

export function aResult(reason: Reason = 'verified', more: Partial<Result> = {}): Result {
  const file = (name: string) => `/project/out/${name}`;
  return {
    schemaVersion: 1,
    runId: 'abc123',
    sessionId: 'session',
    agents: { last: 'claude', worked: ['claude'], takeovers: [], reviewed: null },
    resumedFrom: null,
    verdict: verdictOf(reason),
    reason,
    summary: 'What happened.',
    trigger: null,
    nextStep: verdictOf(reason) === 'PASS' ? null : 'chaperone resume abc123',
    task: 'Fix the sum',
    project: '/project',
    worktree: null,
    stage: 'implement',
    planned: false,
    startedAt: new Date(STARTED_AT).toISOString(),
    durationMs: 95_000,
    checks: reason === 'verified' ? [aCheck()] : [],
    evidence: unknownEvidence('the trials are off'),
    review: null,
    fixRounds: 0,
    decisions: { allowed: 7, denied: 1, escalated: 0 },
    denials: [],
    recoveries: [],
    question: null,
    notes: [],
    questions: [],
    changes: {
      files: [{ path: 'sum.js', status: 'modified', insertions: 1, deletions: 1 }],
      insertions: 1,
      deletions: 1,
      commits: [],
    },
    warnings: [],
    usage: { inputTokens: 1000, outputTokens: 200, cacheReadTokens: 0, cacheWriteTokens: 0, costUsd: 0.42, models: [] },
    agentReport: 'Done.',
    lastOutput: 'reading sum.js\n────────\nthinking',
    artifacts: {
      dir: '/project/out',
      result: file('result.json'),
      markdown: file('result.md'),
      junit: file('junit.xml'),
      html: file('report.html'),
      patch: file('changes.patch'),
      log: file('run.log'),
      journal: file('../state/journal.jsonl'),
      recording: file('terminal.cast'),
    },
    ...more,
  };
}

/** A result with `text` wherever a user, the agent or a check can put it, and `count` of everything. */
export function aResultFullOf(text: string, reason: Reason, count = 1) {
  const many = <Item>(item: Item) => Array.from({ length: count }, () => item);
  const at = new Date(STARTED_AT).toISOString();
  return aResult(reason, {
    summary: text,
    trigger: text,
    task: text,
    worktree: { path: text, branch: text, baseCommit: 'f'.repeat(40) },
    checks: many(
      aFailedCheck({
        command: text,
        outputTail: text,
        suggestedFix: text,
        failures: many({ name: text, message: text }),
      }),
    ),
    denials: many({ at, tool: text, call: text, decision: 'deny', rule: text, reason: text }),
    recoveries: many({ at, reason: text, action: 'nudge', outcome: 'failed', durationMs: 1 }),
    question: text,
    notes: many(`Note: ${text}`),
    questions: many(text),
    changes: {
      files: many({ path: text, status: 'added', insertions: 1, deletions: 0 }),
      insertions: count,
      deletions: 0,
      commits: many({ id: 'f'.repeat(40), subject: text }),
    },
    warnings: many(text),
    agentReport: text,
    evidence: {
      ...unknownEvidence(text),
      level: 'doubtful',
      doubts: many({ kind: 'flaky', detail: text }),
      broken: many(text),
      fixed: many(text),
      untested: many({ file: text, from: 1, to: 1, how: 'unnoticed', mutant: text }),
      hints: many({ file: text, line: 1, detail: text }),
      unexamined: many({ file: text, from: 1, to: 2, why: text }),
    },
    review: { verdict: 'reject', findings: text, requirements: many({ text, done: text, tested: text }) },
    lastOutput: text,
  });
}

export function aRunFolder(files: Record<string, string | Buffer> = {}) {
  const folder = runFolder(tempDir(), 'abc123');
  mkdirSync(folder.dir, { recursive: true });
  writeFiles(folder.dir, files);
  return folder;
}

export function jsonLines(values: unknown[]) {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}
