// Finds out which new lines the tests run, and whether they notice a change to those. docs/evidence.md has the rules.
import { messageOf } from '../core/errors.js';
import type { Unexamined } from '../core/evidence.js';
import { isWorthTelling, type LineFindings, type Unrun } from '../core/lines.js';
import { findBlindSpots } from './blind-spots.js';
import { type Controls, controlsOf, type Examination } from './controls.js';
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

type Found = Omit<LineFindings, 'hints'>;

const NOT_REACHED = 'nothing shows that the tests of a copy reach their file';
const NOT_SHOWN = 'it could not be shown whether the tests run them';
const NOT_BUILT = 'their mutants hung or did not build';

/** When `signal` aborts, it gives what it knows by then, and names the rest as not examined. */
export async function examineLines(examination: Examination, signal: AbortSignal): Promise<Found> {
  const { marked } = examination;
  const controls = controlsOf(examination);
  const progress: Progress = { isUnrunConfirmed: false, units: [] };
  try {
    if (marked.length > 0) await experiment(examination, controls, progress);
  } catch (error) {
    // The checks have passed by now, so a copy that cannot be made only leaves the lines unknown.
    if (!signal.aborted) return nothingKnown(marked, `the experiments failed: ${messageOf(error)}`);
  }
  const byFile = marked.map((each) => conclude(marked, each, progress, controls.whyNot()));
  return {
    unrun: byFile.flatMap(({ unrun }) => unrun),
    units: byFile.flatMap(({ units }) => units),
    unexamined: byFile.flatMap(({ unexamined }) => unexamined),
  };
}

async function experiment(examination: Examination, controls: Controls, progress: Progress): Promise<void> {
  const { marked } = examination;
  // The units are planned with each control, so that an abort never leaves them unnamed.
  const adopt = (control: Control | undefined): void => {
    if (control) Object.assign(progress, { control, units: planUnits(marked, control) });
  };
  const narrow = await controls.narrow();
  adopt(narrow);
  if (!narrow || unrunOf(marked, narrow).some(isWorthTelling)) adopt(await controls.whole());
  const { control } = progress;
  if (!control) return;
  const telling = unrunOf(marked, control).filter(isWorthTelling);
  if (control.isComplete && telling.length > 0 && controls.fits(control.durationMs)) {
    progress.isUnrunConfirmed = await confirmUnrun(examination, control, telling);
  }
  const isQuicker = narrow !== undefined && narrow.durationMs <= control.durationMs;
  await tryMutants(examination, controls, isQuicker ? narrow : control, progress.units);
}

function planUnits(marked: Marked[], control: Control): UnitTrial[] {
  return marked.flatMap((each) => {
    const ran = readMarks(each, control.made);
    const isKnown = control.isComplete && isReached(marked, each, control);
    const units = findUnits(each.source, (line) => !isKnown || ran.get(line) !== false);
    return units.map((unit) => ({ ...unit, tried: [], isSettled: false }));
  });
}

function unrunOf(marked: Marked[], { made }: Control): Unrun[] {
  return marked.flatMap((each) => findUnrun(each, made));
}

/** A mark in any file of its language shows that the tests run the copy's code, and not that of a build or another folder. */
function isReached(all: Marked[], { source }: Marked, { made }: Control): boolean {
  return all.some((each) => each.source.language === source.language && hasMadeAny(each, made));
}

/** What is known of one file. `whyStopped` says why the experiments went no further. */
function conclude(all: Marked[], marked: Marked, progress: Progress, whyStopped: string): Found {
  const { control, isUnrunConfirmed } = progress;
  if (!control) return nothingKnown([marked], whyStopped);
  const file = marked.source.file.path;
  const units = progress.units.filter(({ source }) => source === marked.source);
  const isNoticed = units.some(({ tried }) => tried.some(({ outcome }) => outcome === 'noticed'));
  const hasExperiments = marked.marks.length > 0 || units.length > 0;
  if (hasExperiments && !isNoticed && !isReached(all, marked, control)) return nothingKnown([marked], NOT_REACHED);

  const unrun = findUnrun(marked, control.made);
  const unconfirmed = isUnrunConfirmed ? [] : unrun.filter(isWorthTelling);
  const why = control.suite.isNarrow ? whyStopped : NOT_SHOWN;
  return {
    unrun: control.isComplete ? unrun.filter((block) => !unconfirmed.includes(block)) : [],
    units: units.filter(({ isSettled }) => isSettled).map(({ tried }) => ({ file, mutants: tried })),
    unexamined: [
      ...unconfirmed.map(({ from, to }) => ({ file, from, to, why })),
      ...units.flatMap((unit) => unexaminedOf(unit, whyStopped)),
      ...findBlindSpots(marked, units),
    ],
  };
}

function nothingKnown(marked: Marked[], why: string): Found {
  const unexamined = marked.map(({ source }) => unexaminedIn(source.file, source.newLines, why));
  return { unrun: [], units: [], unexamined };
}

function unexaminedOf({ source, mutants, tried, isSettled }: UnitTrial, whyStopped: string): Unexamined[] {
  const lines = mutants.map(({ line }) => line);
  if (!isSettled) return [unexaminedIn(source.file, lines, whyStopped)];
  return tried.every(({ outcome }) => outcome === 'void') ? [unexaminedIn(source.file, lines, NOT_BUILT)] : [];
}
