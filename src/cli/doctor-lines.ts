import picocolors from 'picocolors';
import { profileOf } from '../profiles/profiles.js';
import { inertLine } from '../report/inert.js';
import type { Diagnosis } from '../setup/doctor/diagnose.js';
import type { Bill, LiveDiagnosis } from '../setup/doctor/live/diagnose-live.js';
import type { LiveStep } from '../setup/doctor/live/steps.js';

const MARKS = {
  ok: ['✓', 'green'],
  warning: ['!', 'yellow'],
  problem: ['✗', 'red'],
  unavailable: ['!', 'yellow'],
  not_taken: ['?', 'yellow'],
  not_reached: ['-', 'dim'],
} as const;
const SUBJECT_WIDTH = 11;

const OUTCOMES = {
  failed: 'Something is broken: see the lines marked ✗.',
  inconclusive: 'No fault was found, but not every step was shown. Run it again, perhaps with another --model.',
};

function markedLine(status: keyof typeof MARKS, subject: string, message: string, color: boolean): string {
  const [mark, paint] = MARKS[status];
  return `${picocolors.createColors(color)[paint](mark)} ${subject.padEnd(SUBJECT_WIDTH)}${inertLine(message, 1000)}`;
}

export function describeFindings(findings: Diagnosis['findings'], color: boolean): string[] {
  return findings.flatMap(({ subject, status, message, cure }) => {
    const line = markedLine(status, subject, message, color);
    return cure === null ? [line] : [line, `  ${' '.repeat(SUBJECT_WIDTH)}→ ${inertLine(cure, 1000)}`];
  });
}

export function describeStep({ step, status, message }: LiveStep, color: boolean): string {
  return markedLine(status, step, status === 'not_taken' ? `Not shown, which is no fault. ${message}` : message, color);
}

export function describeBill({ payer, maxCost, maxTokens }: Bill): string {
  const limit = maxCost === null ? `used ${maxTokens?.toLocaleString('en-US')} tokens` : `cost $${maxCost.toFixed(2)}`;
  return [
    `This runs one small task on a live model, and it is billed: ${payer} pays.`,
    `It stops once it has ${limit}, which a last reply can exceed. Ctrl+C stops it now.`,
  ].join('\n');
}

export function describeOutcome({ outcome, agent, steps, costUsd, report }: LiveDiagnosis): string[] {
  const { title } = profileOf(agent);
  const told = outcome === 'passed' ? `Chaperone works with this ${title} and this account.` : OUTCOMES[outcome];
  const cost = costUsd === null ? `${title} reported no cost.` : `It cost about $${costUsd.toFixed(2)}.`;
  return [
    steps.length === 0 ? 'The task was not started, so nothing was billed.' : `${told} ${cost}`,
    `For a bug report, read and attach this masked file: ${report}`,
  ];
}
