import picocolors from 'picocolors';
import { formatDuration } from '../core/duration.js';
import { describeRequirement, gapsFirst } from '../core/requirements.js';
import type { Result } from '../core/result.js';
import { clip, oneLine } from '../core/text.js';
import type { Verdict } from '../core/verdict.js';
import { describeAgents } from './agents.js';
import {
  describeEvidence,
  describeFailures,
  describeReview,
  hasEvidence,
  isWorrying,
  otherNotes,
  reportOf,
} from './evidence.js';
import { inert, inertLine } from './inert.js';
import { describeMark, listMarks, MARK_KINDS, MARK_LABELS } from './marks.js';
import {
  describeChanges,
  describeCheck,
  describeCost,
  describeOutcome,
  describeState,
  describeTests,
  describeWhatIsLeft,
  failedChecks,
  ICONS,
  listSome,
} from './phrases.js';

/** A row without a value is left out. */
type Row = [label: string, value: string | null | undefined, ...details: string[]];

const SCREEN_LINES = 24;
const QUESTION_LINES = 10;
const LINE_LIMIT = 160;
const PATH_LIMIT = 4096;
/** Rows that are copied, and so never cut to the width of a screen. */
const WHOLE_ROWS = new Set(['Log', 'Next step', 'Resume', 'Branch']);
const COLORS = { PASS: 'green', FAIL: 'red', ESCALATE: 'magenta', TIMEOUT: 'yellow' } as const;

const ROWS: Record<Verdict, (result: Result) => Row[]> = {
  PASS: (result) => [['Tests', describeTests(result)], changesRow(result), ['Next step', result.nextStep]],
  FAIL: (result) => [
    issueRow(result),
    ['Suggested fix', failedChecks(result).find(({ suggestedFix }) => suggestedFix)?.suggestedFix],
    changesRow(result),
    ['Next step', result.nextStep],
  ],
  ESCALATE: (result) => [
    questionRow(result),
    triggerRow(result),
    ['State', describeState(result)],
    ['Tests', result.checks.length > 0 ? describeTests(result) : null],
    ['Next step', result.nextStep],
  ],
  TIMEOUT: (result) => [
    ['Elapsed', formatDuration(result.durationMs)],
    ['Done', describeState(result)],
    ['Left', describeWhatIsLeft(result)],
    hungRow(result),
    ['Last output', ...headAndRest(tailOf(result.lastOutput, 6), 'none')],
    ['Resume', result.nextStep],
  ],
};

/** The verdict on one screen, safe for a terminal and a CI log. */
export function renderText(result: Result, { color = false }: { color?: boolean } = {}): string {
  const paint = picocolors.createColors(color);
  const { verdict, worktree } = result;
  const rows: Row[] = [
    ...listSome(result.warnings, 4, String).map((warning): Row => ['Warning', warning]),
    ...(verdict === 'PASS'
      ? [...markRows(result), ...ROWS.PASS(result)]
      : [...ROWS[verdict](result), ...markRows(result)]),
    reviewRow(result),
    requirementsRow(result),
    agentRow(result),
    [
      'Notes',
      ...headAndRest(
        listSome(otherNotes(result), 5, (note) => oneLine(note, 300)),
        '',
      ),
    ],
    ['Question', result.question === null ? result.questions.at(-1) : null],
    ['Branch', worktree && `${worktree.branch} (from ${worktree.baseCommit.slice(0, 12)}, in ${worktree.path})`],
    ['Agents', describeAgents(result.agents)],
    ['Cost', describeCost(result.usage)],
    ['Log', result.artifacts.log],
  ];
  const tint = isWorrying(result.evidence.level) ? paint.yellow : String;
  const evidence = hasEvidence(result) ? [tint(inertLine(describeEvidence(result.evidence), 300))] : [];
  const lines = fit(rows, SCREEN_LINES - 1 - evidence.length).flatMap(([label, value, ...details]) => {
    if (!value) return [];
    const text = WHOLE_ROWS.has(label) ? clip(inert(value).replaceAll('\n', ' '), PATH_LIMIT) : inertLine(value, 300);
    return [
      `${(label === 'Warning' ? paint.yellow : paint.bold)(`${label}:`)} ${text}`,
      ...details.map((detail) => `  ${paint.dim('│')} ${clip(inert(detail).replaceAll('\n', ' '), LINE_LIMIT)}`),
    ];
  });
  const word = paint.bold(paint[COLORS[verdict]](verdict));
  return `${[`${ICONS[verdict]} ${word} — ${inertLine(describeOutcome(result), 300)}`, ...evidence, ...lines].join('\n')}\n`;
}

/** Takes details from the longest row until all fit. Its last one stays longest, since it may say how many more there are. */
function fit(rows: Row[], room: number): Row[] {
  const shown = rows.filter(([, value]) => value).map((row): Row => [...row]);
  for (let over = shown.reduce((sum, row) => sum + row.length - 1, -room); over > 0; over--) {
    const longest = shown.reduce((a, b) => (b.length > a.length ? b : a));
    if (longest.length > 2) longest.splice(Math.max(2, longest.length - 2), 1);
  }
  return shown;
}

function changesRow({ changes, verdict }: Result): Row {
  const names = listSome(changes.files, verdict === 'PASS' ? 8 : 0, ({ status, path }) => `${status} ${path}`);
  return ['Files changed', describeChanges(changes), ...(verdict === 'PASS' ? names : [])];
}

function markRows({ evidence }: Result): Row[] {
  const marks = listMarks(evidence);
  return MARK_KINDS.map((kind) => {
    const lines = listSome(
      marks.filter((mark) => mark.kind === kind),
      kind === 'untested' ? 6 : 3,
      describeMark,
    );
    return [MARK_LABELS[kind], ...headAndRest(lines, '')];
  });
}

function issueRow(result: Result): Row {
  const [check, ...others] = failedChecks(result);
  if (check && result.reason !== 'agent_exited') {
    const more = others.length > 0 ? `, and ${others.length} more` : '';
    const tests = listSome(describeFailures(check, result.evidence), 8, String);
    const details = tests.length > 0 ? tests : tailOf(check.outputTail, 8);
    return ['Issue', `${inertLine(check.command)} ${describeCheck(check)}${more}`, ...details];
  }
  if (result.reason === 'review_rejected' || result.reason === 'unproven') return ['Issue', null];
  const lastWords = { agent_exited: result.lastOutput, incomplete: reportOf(result) }[result.reason as string];
  return ['Issue', result.trigger ?? result.summary, ...tailOf(lastWords ?? '', 8)];
}

function hungRow({ checks }: Result): Row {
  const hung = checks.find(({ cutShort }) => cutShort);
  return ['Still running', hung?.command, ...tailOf(hung?.outputTail ?? '', 6)];
}

function reviewRow({ review, verdict }: Result): Row {
  if (!review) return ['Review', null];
  return ['Review', describeReview(review), ...listSome(linesOf(review.findings), verdict === 'PASS' ? 2 : 8, String)];
}

function requirementsRow({ review }: Result): Row {
  const lines = listSome(gapsFirst(review?.requirements), 5, (requirement) => describeRequirement(requirement, 45));
  return ['Asked for', ...headAndRest(lines, '')];
}

/** The issue of an unfinished task is the agent's last message already. */
function agentRow(result: Result): Row {
  const lines = result.reason === 'incomplete' ? [] : linesOf(reportOf(result));
  return ['Agent', ...headAndRest(listSome(lines, 3, String), '')];
}

/** A question is wrapped, not cut. Of a long one, the lines from the question mark on matter most. */
function questionRow({ question }: Result): Row {
  const lines = linesOf(question ?? '').flatMap((line) => line.match(/.{1,150}(?:\s|$)|.{1,150}/gu) ?? []);
  const asks = lines.findIndex((line) => line.includes('?'));
  const from = Math.max(0, Math.min(asks - 1, lines.length - QUESTION_LINES));
  return [
    'Question',
    ...headAndRest(
      listSome(lines.slice(from), QUESTION_LINES, (line) => line.trimEnd()),
      '',
    ),
  ];
}

function triggerRow({ trigger, reason, question }: Result): Row {
  return ['Trigger', ...headAndRest(listSome(linesOf(trigger ?? ''), 8, String), question === null ? reason : '')];
}

function headAndRest([head, ...rest]: string[], fallback: string): [string, ...string[]] {
  return [head ?? fallback, ...rest];
}

function tailOf(text: string, count: number): string[] {
  return linesOf(text).slice(-count);
}

/** Blank lines and the rules of a drawn box would use up the screen. */
function linesOf(text: string): string[] {
  return inert(text)
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => /[^\s\u2500-\u257f]/.test(line));
}
