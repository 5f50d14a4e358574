// What the experiments on the patch add to the evidence, and how its line says that.
import type { Doubt, LineEvidence, LineRange } from '../../core/evidence.js';
import { describeRange, findUntested, joinRanges } from '../../core/lines.js';
import { plural } from '../../core/text.js';
import type { Trial } from '../../core/trials.js';
import { listNames } from './doubts.js';

const LIST_LIMIT = 200;
const NAMED_AT_MOST = 3;

export function doubtBlindHunk({ blindHunk }: Trial): Doubt[] {
  if (!blindHunk) return [];
  const lead = `The change at ${describeRange(blindHunk)} breaks these tests as they were written, and the new tests pass with or without it`;
  return [{ kind: 'tests_changed', detail: `${lead}: ${listNames(blindHunk.tests)}.` }];
}

export function lineEvidenceOf(trial: Trial | undefined): LineEvidence {
  if (!trial?.lines) return { untested: [], hints: [], unexamined: [] };
  const { hints, unexamined } = trial.lines;
  return {
    untested: findUntested(trial.lines).slice(0, LIST_LIMIT),
    hints,
    unexamined: unexamined.slice(0, LIST_LIMIT),
  };
}

/** The sentences that follow the counts of tests. */
export function describeLines({ untested, hints, unexamined }: LineEvidence, trial: Trial | undefined): string[] {
  const sentence = (lead: string, ranges: LineRange[]): string[] =>
    ranges.length > 0 ? [`${lead} ${nameRanges(ranges)}`] : [];
  const hinted = hints.map(({ file, line }) => ({ file, from: line, to: line }));
  return [
    ...sentence(
      'No test runs',
      untested.filter(({ how }) => how === 'not_run'),
    ),
    ...sentence(
      'No test notices a change to',
      untested.filter(({ how }) => how === 'unnoticed'),
    ),
    ...sentence("The code may special-case the tests' values at", hinted),
    ...(trial?.problem === undefined ? [] : [`The lines were not examined, since ${trial.problem}`]),
    ...(unexamined.length > 0
      ? [`Lines in ${plural(new Set(unexamined.map(({ file }) => file)).size, 'file')} were not examined`]
      : []),
  ];
}

function nameRanges(ranges: LineRange[]): string {
  const names = joinRanges(ranges).map(describeRange);
  const rest = names.length > NAMED_AT_MOST ? ` and ${names.length - NAMED_AT_MOST} more` : '';
  return names.slice(0, NAMED_AT_MOST).join(', ') + rest;
}
