import { realpathSync, statSync } from 'node:fs';
import { UsageError } from '../../core/errors.js';
import { hasReview } from '../../core/lineup.js';
import type { Settings } from '../../core/settings.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { compileGlob } from '../../system/glob.js';
import { isWithin } from '../../system/within.js';
import type { RunInputs } from './inputs.js';

/** At a terminal there are no trials, unless a setting needs them. */
export function hasTrials({ trials, requireProof, allowFailing = [] }: Settings, interactive: boolean): boolean {
  return trials ?? (!interactive || requireProof === true || allowFailing.length > 0);
}

/** Refuses settings that ask for evidence which this run could not give. */
export function checkEvidenceSettings(
  { settings, checks, project }: Pick<RunInputs, 'settings' | 'checks' | 'project'>,
  interactive: boolean,
): void {
  const { requireProof, allowFailing = [], hidden, trials, screenOnly } = settings;
  const needsTrials = requireProof ? '--require-proof' : allowFailing.length > 0 && '--allow-failing';
  if (needsTrials && trials === false)
    throw new UsageError(`${needsTrials} needs the trials, which --no-trials turns off`);
  const needsChecks = requireProof ? '--require-proof' : hidden !== undefined && '--hidden';
  if (needsChecks && checks.length === 0)
    throw new UsageError(`${needsChecks} needs checks. Give --verify "npm test".`);
  if (hasReview(settings) && (interactive || screenOnly)) {
    const mode = interactive
      ? '-i, where you review the work yourself'
      : '--screen-only, which cannot keep a reviewer from writing';
    throw new UsageError(`--review does not go with ${mode}. Add --no-review.`);
  }
  for (const glob of settings.mayChange ?? []) compileGlob(glob);
  if (hidden !== undefined) checkHiddenFolder(hidden, project);
}

function checkHiddenFolder(hidden: string, project: string): void {
  if (!tolerate(OUT_OF_REACH, () => statSync(hidden).isDirectory()))
    throw new UsageError(`--hidden: no such folder: ${hidden}`);
  const real = realpathSync(hidden);
  if (isWithin(project, real) || isWithin(real, project)) {
    throw new UsageError(
      `--hidden: ${hidden} must lie outside the project, or a search of the project would show it to the agent`,
    );
  }
}
