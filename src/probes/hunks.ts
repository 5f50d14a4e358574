// A new import can make every new test fail on the old code, a weakened one too. Taking back one hunk at a time shows more.
import type { LineRange } from '../core/evidence.js';
import type { BlindHunk } from '../core/lines.js';
import type { Trees, Trial } from '../core/trials.js';
import { failuresBeyond, namesOf, passingIn } from '../supervisor/evidence/failures.js';
import { isHarness } from '../verify/harness/files.js';
import { type ChangedFile, type Hunk, withoutHunk } from './changes.js';
import type { Lab } from './lab.js';
import { passesAsWell } from './outcomes.js';

export interface HunkQuestion {
  lab: Lab;
  files: ChangedFile[];
  trees: Trees;
  checks: string[];
  after: Trial;
  oldTests: Trial;
  /** For one run of the checks. */
  limitMs: number;
}

const MOST_HUNKS = 8;

/** The first hunk that the new tests do not notice, and without which an old test passes again. */
export async function findBlindHunk(question: HunkQuestion): Promise<BlindHunk | undefined> {
  const { lab, files, trees, checks, after, oldTests, limitMs } = question;
  const broken = failuresBeyond(oldTests, after);
  const hunks = files.flatMap((file) =>
    isHarness(file.path) || !file.change.before ? [] : (file.hunks ?? []).map((hunk) => ({ file, hunk })),
  );
  // A regression changes what was there, so the hunks that only add come last.
  const likeliestFirst = hunks
    .filter(changesCode)
    .sort((a, b) => Number(a.hunk.removed.length === 0) - Number(b.hunk.removed.length === 0));
  for (const { file, hunk } of likeliestFirst.slice(0, MOST_HUNKS)) {
    const experiment = { texts: new Map([[file, withoutHunk(file, hunk)]]), commands: checks, limitMs };
    if (!passesAsWell(await lab.run({ ...experiment, tree: trees.snapshot }), after.checks)) continue;
    const { outcomes, hung } = await lab.run({ ...experiment, tree: trees.oldTests });
    const recovered = hung ? [] : broken.filter(passingIn({ ...oldTests, checks: outcomes }));
    const tests = namesOf(recovered.filter(({ extent }) => extent === 'test'));
    if (tests.length > 0) return { ...rangeOf(file, hunk), tests };
  }
  return undefined;
}

function changesCode({ file, hunk }: { file: ChangedFile; hunk: Hunk }): boolean {
  const lines = [...hunk.removed, ...file.after.split('\n').slice(hunk.from, hunk.to)];
  return lines.some((line) => !/^\s*(?:$|\/\/|#|\/?\*)/.test(line));
}

function rangeOf({ path }: ChangedFile, { from, to }: Hunk): LineRange {
  return { file: path, from: from + 1, to: Math.max(from + 1, to) };
}
