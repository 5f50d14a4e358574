import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../core/errors.js';
import type { LineRange } from '../core/evidence.js';
import type { Environment } from '../core/layout.js';
import type { Result } from '../core/result.js';
import { clip, lastLines } from '../core/text.js';
import { bestEffort } from '../system/best-effort.js';
import { describeEvidence, describeFailures, hasEvidence } from './evidence.js';
import { inert, inertLine } from './inert.js';
import { renderMarkdown } from './markdown.js';
import { describeMark, listMarks, MARK_LABELS } from './marks.js';
import { describeCheck, failedChecks, listSome } from './phrases.js';
import { fromRoot } from './place-marks.js';

/** GitHub shows ten annotations of a level for a step. */
const ANNOTATION_LIMIT = 8;
const MESSAGE_LIMIT = 4000;

/** Under GitHub Actions, writes the step's outputs, summary and annotations. Never throws: the verdict stands. */
export function publishToGithub(
  result: Result,
  env: Environment,
  write: (line: string) => void,
  findPrefix = (): string => '',
): void {
  if (env.GITHUB_ACTIONS !== 'true') return;
  const troubles = [
    ...appendToStep(env.GITHUB_OUTPUT, 'outputs', () => formatOutputs(outputsOf(result))),
    ...appendToStep(env.GITHUB_STEP_SUMMARY, 'summary', () => `\n${renderMarkdown(result)}`),
  ];
  const annotations = listAnnotations(result, [...troubles, ...result.warnings]);
  bestEffort(() => annotations.push(...annotateLines(result, findPrefix())));
  // If the log is closed, there is nowhere left to say so.
  for (const line of annotations) bestEffort(() => write(line));
}

/** Returns a warning if it could not. */
export function appendToStep(path: string | undefined, name: string, render: () => string): string[] {
  try {
    if (path) appendFileSync(path, render());
    return [];
  } catch (error) {
    return [`The step's ${name} could not be written: ${messageOf(error)}`];
  }
}

function outputsOf({ verdict, reason, evidence, artifacts }: Result): Record<string, string> {
  // Reports that cannot go to their place stay in the run's own folder, which holds secrets and must not be uploaded.
  const isPrivate = artifacts.dir === dirname(artifacts.journal);
  return {
    verdict,
    reason,
    evidence: evidence.level,
    result: artifacts.result,
    patch: artifacts.patch,
    ...(!isPrivate && { artifacts: artifacts.dir }),
  };
}

export function formatOutputs(outputs: Record<string, string>): string {
  const end = randomUUID();
  return Object.entries(outputs)
    .map(([name, value]) => (/[\r\n]/.test(value) ? `${name}<<${end}\n${value}\n${end}\n` : `${name}=${value}\n`))
    .join('');
}

function listAnnotations(result: Result, warnings: string[]): string[] {
  const { verdict, reason, summary, question, trigger } = result;
  const failures = failedChecks(result)
    .slice(0, ANNOTATION_LIMIT)
    .map(
      (check) =>
        `${clip(check.command, 200)} ${describeCheck(check)}\n${describeFailures(check, result.evidence).slice(0, 15).join('\n') || lastLines(check.outputTail, 15)}`,
    );
  return [
    annotate(
      verdict === 'PASS' ? 'notice' : 'error',
      `${verdict} (${reason})`,
      [summary, question, hasEvidence(result) && describeEvidence(result.evidence), trigger].filter(Boolean).join('\n'),
    ),
    ...failures.map((failure) => annotate('error', 'check', failure)),
    ...listSome(warnings, ANNOTATION_LIMIT, String).map((warning) => annotate('warning', 'warning', warning)),
  ];
}

/** They are notices, so that they take no room from the warnings. */
function annotateLines({ evidence }: Result, prefix: string): string[] {
  const marks = fromRoot(listMarks(evidence), prefix).slice(0, ANNOTATION_LIMIT);
  return marks.map((mark) =>
    annotate('notice', MARK_LABELS[mark.kind].toLowerCase(), `In the agent's change, ${describeMark(mark)}`, mark),
  );
}

/** The title is ours. The message and the file are untrusted text. */
export function annotate(
  level: 'notice' | 'warning' | 'error',
  title: string,
  message: string,
  at?: LineRange,
): string {
  const data = clip(inert(message).trim(), MESSAGE_LIMIT).replace(/[%\n]/g, encodeURIComponent);
  const file = at && inertLine(at.file, 1000).replace(/[%:,]/g, encodeURIComponent);
  const place = at ? `,file=${file},line=${at.from},endLine=${at.to}` : '';
  return `::${level} title=Chaperone ${title}${place}::${data}`;
}
