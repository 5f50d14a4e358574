// Finds out which new lines the tests run, and whether they notice a change to those. docs/evidence.md has the rules.
import { messageOf } from '../core/errors.js';
import type { Unexamined } from '../core/evidence.js';
import { isWorthTelling, type LineFindings, type Unrun } from '../core/lines.js';
import { type Controls, controlsOf, type Examination, NO_TIME } from './controls.js';
import { type Control, confirmUnrun } from './coverage.js';
import { findUnrun, hasMadeAny, type Marked, readMarks } from './marks.js';
import { findUnits } from './mutants.js';
import { tryMutants, type UnitTrial } from './mutation.js';
import { unexaminedIn } from './sources.js';

/** What is known so far. */
interface Progress {
  /** The latest that has worked. */
  control?: Control;
  isUnrunConfirmed: boolean;
  units: UnitTrial[];
}

const NOTHING: Progress = { isUnrunConfirmed: false, units: [] };

const NOT_REACHED = 'nothing shows that the tests of a copy reach their file';
const NOT_SHOWN = 'it could not be shown whether the tests run them';
const NOT_BUILT = 'their mutants hung or did not build';

/** When `signal` aborts, it gives what it knows by then, and names the rest as not examined. */
export async function examineLines(
  examination: Examination,
  signal: AbortSignal,
): Promise<Omit<LineFindings, 'hints'>> {
  const controls = controlsOf(examination);
  const progress: Progress = { ...NOTHING };
  try {
    if (examination.marked.length > 0) await experiment(examination, controls, progress);
  } catch (error) {
    // The checks have passed by now, so a copy that cannot be made only leaves the lines unknown.
    if (!signal.aborted) return conclude(examination.marked, NOTHING, `the experiments failed: ${messageOf(error)}`);
  }
  return conclude(examination.marked, progress, controls.whyNot());
}

async function experiment(examination: Examination, controls: Controls, progress: Progress): Promise<void> {
  const { marked } = examination;
  const narrow = await controls.narrow();
  progress.control = narrow;
  if (!narrow || unrunOf(marked, narrow).some(isWorthTelling)) progress.control = (await controls.whole()) ?? narrow;
  const { control } = progress;
  if (!control) return;
  progress.units = marked.flatMap((each) => {
    const ran = readMarks(each, control.made);
    const isKnown = control.isComplete && isReached(marked, each, control);
    const units = findUnits(each.source, (line) => !isKnown || ran.get(line) !== false);
    return units.map((unit) => ({ ...unit, tried: [], isSettled: false }));
  });
  const telling = unrunOf(marked, control).filter(isWorthTelling);
  if (control.isComplete && telling.length > 0 && controls.fits(control.durationMs)) {
    progress.isUnrunConfirmed = await confirmUnrun(examination, control, telling);
  }
  const isQuicker = narrow !== undefined && narrow.durationMs <= control.durationMs;
  await tryMutants(examination, controls, isQuicker ? narrow : control, progress.units);
}

function unrunOf(marked: Marked[], { made }: Control): Unrun[] {
  return marked.flatMap((each) => findUnrun(each, made));
}

/** A mark in any file of its language shows that the tests run the copy's code, and not that of a build or another folder. */
function isReached(all: Marked[], { source }: Marked, { made }: Control): boolean {
  return all.some((each) => each.source.language === source.language && hasMadeAny(each, made));
}

function conclude(marked: Marked[], progress: Progress, whyNoControl: string): Omit<LineFindings, 'hints'> {
  const found: Omit<LineFindings, 'hints'> = { unrun: [], units: [], unexamined: [] };
  const { control, isUnrunConfirmed } = progress;
  for (const each of marked) {
    const { file, newLines } = each.source;
    const units = progress.units.filter(({ source }) => source === each.source);
    const isNoticed = units.some(({ tried }) => tried.some(({ outcome }) => outcome === 'noticed'));
    const hasExperiments = each.marks.length > 0 || units.length > 0;
    if (!control || (hasExperiments && !isNoticed && !isReached(marked, each, control))) {
      found.unexamined.push(unexaminedIn(file, newLines, control ? NOT_REACHED : whyNoControl));
      continue;
    }
    const unrun = findUnrun(each, control.made);
    const doubtful = isUnrunConfirmed ? [] : unrun.filter(isWorthTelling);
    const why = control.suite.isNarrow ? whyNoControl : NOT_SHOWN;
    found.unrun.push(...(control.isComplete ? unrun.filter((block) => !doubtful.includes(block)) : []));
    found.units.push(
      ...units.filter(({ isSettled }) => isSettled).map(({ tried }) => ({ file: file.path, mutants: tried })),
    );
    found.unexamined.push(
      ...doubtful.map(({ from, to }) => ({ file: file.path, from, to, why })),
      ...units.flatMap(unexaminedOf),
    );
  }
  return found;
}

function unexaminedOf({ source, mutants, tried, isSettled }: UnitTrial): Unexamined[] {
  const lines = mutants.map(({ line }) => line);
  if (!isSettled) return [unexaminedIn(source.file, lines, NO_TIME)];
  return tried.every(({ outcome }) => outcome === 'void') ? [unexaminedIn(source.file, lines, NOT_BUILT)] : [];
}
