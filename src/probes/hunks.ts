// A new import can make every new test fail on the old code, a weakened one too. Taking back one hunk at a time shows more.
import type { LineRange } from '../core/evidence.js';
import type { BlindHunk } from '../core/lines.js';
import type { Trees, Trial } from '../core/trials.js';
import { failuresBeyond, namesOf, passingIn } from '../supervisor/evidence/failures.js';
import { isHarness } from '../verify/harness/files.js';
import { type ChangedFile, type Hunk, isOutsideProject, withoutHunk } from './changes.js';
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
const BLANK_OR_COMMENT = /^\s*(?:$|\/\/|#|\/?\*)/;

/** The first hunk that the new tests do not notice, and without which an old test passes again. */
export async function findBlindHunk(question: HunkQuestion): Promise<BlindHunk | undefined> {
  const { lab, files, trees, checks, after, oldTests, limitMs } = question;
  const broken = failuresBeyond(oldTests, after);
  const hunks = files
    .filter((file) => file.change.before && !isHarness(file.path) && !isOutsideProject(file))
    .flatMap((file) => hunksOfCode(file).map((hunk) => ({ file, hunk })));
  // A regression changes what was there, so the hunks that only add come last.
  const likeliestFirst = hunks.sort(
    (a, b) => Number(a.hunk.removed.length === 0) - Number(b.hunk.removed.length === 0),
  );
  for (const { file, hunk } of likeliestFirst.slice(0, MOST_HUNKS)) {
    const experiment = { texts: new Map([[file, withoutHunk(file, hunk)]]), commands: checks, limitMs };
    if (!passesAsWell(await lab.run({ ...experiment, tree: trees.snapshot }), after.checks)) continue;
    const { outcomes, hung } = await lab.run({ ...experiment, tree: trees.oldTests });
    const recovered = hung ? [] : broken.filter(passingIn({ ...oldTests, checks: outcomes }));
    if (!recovered.some(({ extent }) => extent === 'test')) continue;
    // A flaky test, or one that fails only in another copy, recovers without the hunk's help.
    const control = await lab.run({ ...experiment, texts: new Map(), tree: trees.oldTests });
    const passesAnyway = passingIn({ ...oldTests, checks: control.outcomes });
    const tests = namesOf(recovered.filter((test) => test.extent === 'test' && !passesAnyway(test)));
    if (tests.length > 0 && !control.hung) return { ...rangeOf(file, hunk), tests };
  }
  return undefined;
}

function hunksOfCode({ after, hunks = [] }: ChangedFile): Hunk[] {
  const lines = after.split('\n');
  const isCode = (line: string): boolean => !BLANK_OR_COMMENT.test(line);
  const changesCode = ({ from, to, removed }: Hunk): boolean =>
    removed.some(isCode) || lines.slice(from, to).some(isCode);
  return joinNeighbours(hunks, lines).filter(changesCode);
}

/** One edit can fall on both sides of a line that happens to stay, and neither half builds without the other. */
export function joinNeighbours(hunks: Hunk[], lines: string[]): Hunk[] {
  const joined: Hunk[] = [];
  for (const hunk of hunks) {
    const last = joined.at(-1);
    const between = last ? lines.slice(last.to, hunk.from) : [];
    if (last && between.length <= 1 && between.every((line) => line.trim() !== '')) {
      Object.assign(last, { to: hunk.to, removed: [...last.removed, ...between, ...hunk.removed] });
    } else joined.push({ ...hunk });
  }
  return joined;
}

function rangeOf({ path }: ChangedFile, { from, to }: Hunk): LineRange {
  return { file: path, from: from + 1, to: Math.max(from + 1, to) };
}
