import type { BlindHunk, LineFindings } from './lines.js';
import type { TestResults } from './tests.js';

/**
 * The trials that run in a copy of the project:
 * - `old_tests`: the new code with the old harness.
 * - `old_code`: the old code with the new harness.
 * - `patch_alone`: the snapshot without what the agent wrote into ignored files.
 * - `hidden`: the same, with the hidden tests laid over it.
 * - `before_again`, `after_again`: the baseline and the snapshot, to show that a copy behaves like the real folder.
 */
export type CopyTrialKind = 'old_tests' | 'old_code' | 'patch_alone' | 'hidden' | 'before_again' | 'after_again';

/** The trials that run the tests several times in one copy: without one hunk at a time, and with marks and mutants. */
export type ProbeKind = 'hunks' | 'lines';

/** `before` and `after` run in the project's own folder. */
export type TrialKind = 'before' | 'after' | CopyTrialKind | ProbeKind;

export interface CheckOutcome extends TestResults {
  command: string;
  /** A compiler refused some of its tests. */
  isUnbuilt?: true;
  passed: boolean;
  /** Where tests failed: the step of the command which is not known to run the remaining tests after that. */
  mayStopAt?: string;
}

/** One run of all the checks. */
export interface Trial {
  kind: TrialKind;
  checks: CheckOutcome[];
  durationMs: number;
  /** Set for the before trial of a resumed run, whose own folder is no longer as it was. */
  inCopy?: boolean;
  /** Why it could not be made or finished. It then has no checks. */
  problem?: string;
  /** What a probe has found. It has no checks. */
  blindHunk?: BlindHunk;
  lines?: LineFindings;
}

/** Ids of trees in the run's store. Where two are equal, one trial answers for both. */
export interface Trees {
  baseline: string;
  snapshot: string;
  oldTests: string;
  oldCode: string;
}

/** Tests that are gone, and the new tests that stand for them. */
export type Replacement = Record<'before' | 'after', { file: string; titles: string[] }>;

/** What a test or a row of a table asked before, and what it asks now. */
export interface TestEdit {
  file: string;
  /** What its old name holds: a test's title, or a row's values. */
  marks: string[];
  before: string;
  after: string;
}

/** What the text of the changed test files says of their tests. */
export interface TestText {
  /** One sentence for each way in which tests were removed or skipped. It leaves out those that were replaced. */
  lostTests: string[];
  replacements: Replacement[];
  edits: TestEdit[];
  /** The titles that are gone, whether renamed or removed. */
  goneTitles: string[];
  /** The titles that renamed tests have now. */
  newTitles: string[];
  /** The titles of the tests that are new. */
  addedTitles: string[];
  goneFiles: string[];
  /** The tests that are now in another file, by their new titles. */
  moves: { title: string; from: string; to: string }[];
  /** The titles of all the tests that these files have now, and of their groups, classes and modules. */
  titles: string[];
  groups: string[];
}

/** What is known of the agent's work without running anything. */
export interface Work extends TestText {
  trees: Trees;
  /** Ignored files that the agent itself wrote. */
  ignoredFiles: string[];
  /** How often the agent has installed dependencies, which no snapshot holds. */
  installs: number;
  /** Equal for two rounds of checks that ran on the same snapshot, ignored files and dependencies. */
  conditions: string;
  /** Harness files that were changed with the leave of `--may-change`. */
  freelyChanged: string[];
  /** Whether one of the other harness files that the project had was changed. */
  changesOldHarness: boolean;
  /** Those of them whose text may ask less than it did. */
  rewritten: string[];
  /** Whether all that changed in the harness is how its imports are spelled. */
  changesOnlyImports: boolean;
}

/** What failed under some conditions. Two that differ under the same conditions show a flaky test. */
export interface Sighting {
  conditions: string;
  failing: string[];
}
