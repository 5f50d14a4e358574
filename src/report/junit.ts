import { describeRequirement, gapsFirst } from '../core/requirements.js';
import type { CheckResult, Result } from '../core/result.js';
import { oneLine } from '../core/text.js';
import { describeFailures } from './evidence.js';
import { inert } from './inert.js';
import { labelMark, listSomeMarks } from './marks.js';
import { type Markup, markup } from './markup.js';
import { describeCheck, failedChecks } from './phrases.js';
import { renderText } from './text.js';

const WORDS_LIMIT = 20_000;

/** One test case for the verdict, so that only PASS is green, and one for each check of the last round. */
export function renderJunit(result: Result): string {
  const { verdict, checks } = result;
  const failures = failedChecks(result).length + (verdict === 'FAIL' ? 1 : 0);
  const errors = verdict === 'ESCALATE' || verdict === 'TIMEOUT' ? 1 : 0;
  const totals = markup`tests="${checks.length + 1}" failures="${failures}" errors="${errors}" time="${seconds(result)}"`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="chaperone" ${totals}>
  <testsuite name="chaperone" ${totals} skipped="0" timestamp="${result.startedAt.slice(0, 19)}">
    <properties>
      <property name="runId" value="${result.runId}"/>
      <property name="verdict" value="${verdict}"/>
      <property name="reason" value="${result.reason}"/>
      <property name="evidence" value="${result.evidence.level}"/>
      <property name="evidenceSummary" value="${oneLine(result.evidence.summary, 500)}"/>${wordProperties(result)}
    </properties>
    ${verdictCase(result)}${checks.map((check) => checkCase(check, result))}
  </testsuite>
</testsuites>
`.source;
}

/** The verdict's own text fits one screen, and so may lack some of these. */
function wordProperties({ question, notes, evidence, review }: Result): Markup[] {
  const lines = listSomeMarks(evidence, 20, labelMark).join(' • ');
  const requirements = gapsFirst(review?.requirements)
    .map((it) => describeRequirement(it))
    .join(' • ');
  return Object.entries({ question, notes: notes.join(' • '), lines, requirements }).flatMap(([name, text]) =>
    text
      ? markup`
      <property name="${name}" value="${withoutAttachments(oneLine(text, WORDS_LIMIT))}"/>`
      : [],
  );
}

function verdictCase(result: Result): Markup {
  const { verdict, reason, summary } = result;
  const tag = verdict === 'FAIL' ? 'failure' : 'error';
  const text = withoutAttachments(renderText(result));
  const body =
    verdict === 'PASS'
      ? markup`<system-out>${text}</system-out>`
      : markup`<${tag} type="${reason}" message="${verdict}: ${oneLine(summary, 500)}">${text}</${tag}>`;
  return markup`<testcase classname="chaperone" name="verdict" time="${seconds(result)}">${body}</testcase>`;
}

function checkCase(check: CheckResult, { evidence }: Result): Markup {
  const output = withoutAttachments([...describeFailures(check, evidence), check.outputTail].join('\n'));
  const body =
    check.status === 'passed' || check.excused
      ? markup`<system-out>${output}</system-out>`
      : markup`<failure type="${check.status}" message="${describeCheck(check)}">${output}</failure>`;
  return markup`
    <testcase classname="chaperone.checks" name="${oneLine(check.command)}" time="${seconds(check)}">${body}</testcase>`;
}

/** Jenkins and GitLab publish any file that a test's output names as `[[ATTACHMENT|path]]`. */
export function withoutAttachments(text: string): string {
  return inert(text).replaceAll('[[ATTACHMENT|', '[[ ATTACHMENT|');
}

export function seconds({ durationMs }: { durationMs: number }): string {
  return (durationMs / 1000).toFixed(3);
}
