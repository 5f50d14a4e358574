// Tries mutants until each unit can be judged. The units with the most new logic come first, in case the time runs out.
import { type TriedMutant, tellingSurvivors } from '../core/lines.js';
import type { Controls, Examination } from './controls.js';
import type { Control } from './coverage.js';
import { hangLimitOf } from './lab.js';
import type { Mutant, Unit } from './mutants.js';
import { judgeMutant } from './outcomes.js';
import { applyEdits } from './syntax.js';

export interface UnitTrial extends Unit {
  /** In the order of its mutants. */
  tried: TriedMutant[];
  /** Its outcomes are all that is needed to judge it. */
  isSettled: boolean;
}

const MOST_MUTANTS = 5;
/** So many that are noticed, with no survivor, show that the tests check a unit. */
const CONVINCING = 2;

/** It fills in `units` as it goes, so they hold what is known if it is aborted. */
export async function tryMutants(
  examination: Examination,
  controls: Controls,
  first: Control,
  units: UnitTrial[],
): Promise<void> {
  for (const unit of units.toSorted((a, b) => b.mutants.length - a.mutants.length)) {
    for (const mutant of unit.mutants) {
      if (hasEnough(unit)) break;
      if (!controls.fits(first.durationMs)) return;
      unit.tried.push(await tryMutant(examination, first, unit, mutant));
    }
    unit.isSettled = !first.suite.isNarrow || (await confirmSurvivors(examination, controls, unit));
  }
}

function hasEnough({ mutants, tried }: UnitTrial): boolean {
  const count = (outcome: TriedMutant['outcome']): number => tried.filter((each) => each.outcome === outcome).length;
  if (tried.length === Math.min(mutants.length, MOST_MUTANTS)) return true;
  return count('survived') === 0
    ? count('noticed') >= CONVINCING
    : Math.max(count('survived'), count('noticed')) * 2 > MOST_MUTANTS;
}

/** The other tests may notice what the changed ones have not. False if that could not be tried. */
async function confirmSurvivors(examination: Examination, controls: Controls, unit: UnitTrial): Promise<boolean> {
  for (const [index, mutant] of unit.mutants.slice(0, unit.tried.length).entries()) {
    if (tellingSurvivors(unit.tried).length === 0) return true;
    if (unit.tried[index]?.outcome !== 'survived') continue;
    const whole = await controls.whole();
    if (!whole || !controls.fits(whole.durationMs)) return false;
    unit.tried[index] = await tryMutant(examination, whole, unit, mutant);
  }
  return true;
}

async function tryMutant(
  { lab, tree }: Examination,
  control: Control,
  { source }: Unit,
  mutant: Mutant,
): Promise<TriedMutant> {
  const observed = await lab.run({
    tree,
    texts: new Map([[source.file, applyEdits(source.file.after, [mutant])]]),
    commands: [...control.suite.commands.values()],
    limitMs: hangLimitOf(control.durationMs),
  });
  return { line: mutant.line, change: mutant.change, outcome: judgeMutant(observed, control.outcomes) };
}
