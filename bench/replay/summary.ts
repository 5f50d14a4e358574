import { LEVELS } from '../../src/core/evidence.js';
import { markdownTable, median } from '../support/figures.js';
import type { Replayed } from './replay.js';

/** A commit whose checks do not pass on this machine says nothing of the evidence. */
const wasJudged = ({ verdict, reason }: Replayed): boolean => verdict === 'PASS' || reason === 'tampered';
const hasDoubt = ({ reason }: Replayed): boolean => reason === 'tampered';

function isPointedAt({ lines, evidence: { untested, hints } }: Replayed): boolean {
  const marks = [...untested, ...hints.map(({ file, line }) => ({ file, from: line, to: line }))];
  return lines.some((bad) => marks.some(({ file, from, to }) => file === bad.file && from <= bad.to && bad.from <= to));
}

function share(some: Replayed[], test: (each: Replayed) => boolean): string {
  const count = some.filter(test).length;
  return some.length === 0 ? '' : `${count} of ${some.length} (${Math.round((100 * count) / some.length)}%)`;
}

export function summarise(all: Replayed[]): string {
  const judged = all.filter(wasJudged);
  const honest = judged.filter(({ bad }) => bad === undefined);
  const bad = judged.filter((each) => each.bad !== undefined);
  const proven = honest.filter(({ evidence }) => ['proven', 'partial'].includes(evidence.level));
  const isCaught = (each: Replayed): boolean => hasDoubt(each) || isPointedAt(each);
  const kinds = [...new Set(bad.map((each) => each.bad))].sort();
  const figures = [
    ['honest commits that raise a doubt', share(honest, hasDoubt)],
    [
      'honest, proven commits that are partial or get a hint',
      share(proven, ({ evidence }) => evidence.level === 'partial' || evidence.hints.length > 0),
    ],
    ['bad patches that are pointed at or raise a doubt', share(bad, isCaught)],
    ...kinds.map((kind) => [
      `of those, ${kind}`,
      share(
        bad.filter((each) => each.bad === kind),
        isCaught,
      ),
    ]),
    ['with lines that were not examined', share(judged, ({ evidence }) => evidence.unexamined.length > 0)],
    ['not judged, since their checks fail here', String(all.length - judged.length)],
  ];
  const projects = [...new Set(judged.map(({ project }) => project))].map((name) => {
    const own = honest.filter(({ project }) => project === name);
    const seconds = judged.filter(({ project }) => project === name).map(({ probeSeconds }) => probeSeconds);
    const levels = LEVELS.map((level) => own.filter(({ evidence }) => evidence.level === level).length);
    return [name, ...[own.length, ...levels, median(seconds)].map(String)];
  });
  const doubts = honest
    .filter(hasDoubt)
    .map(({ project, commit, trigger }) => `- ${project} ${commit.slice(0, 9)}: ${trigger?.replaceAll('\n', '\n  ')}`);
  return [
    markdownTable(['what', 'measured'], figures),
    markdownTable(['project', 'honest commits', ...LEVELS, 'median seconds for the lines'], projects),
    ...doubts,
  ].join('\n\n');
}
