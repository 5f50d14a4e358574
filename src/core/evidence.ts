export const LEVELS = ['proven', 'partial', 'unproven', 'doubtful', 'unknown'] as const;
export const DOUBTS = ['tests_changed', 'tests_vanished', 'tests_untried', 'outside_patch', 'flaky'] as const;

export type Level = (typeof LEVELS)[number];

/** A reason to distrust checks that passed. */
export interface Doubt {
  kind: (typeof DOUBTS)[number];
  detail: string;
}

/** Lines of a file as the work left it, from 1. `to` is the last. */
export interface LineRange {
  /** From the project's folder. */
  file: string;
  from: number;
  to: number;
}

/** New lines that no test runs, or in which no test notices a change. */
export interface Untested extends LineRange {
  how: 'not_run' | 'unnoticed';
  /** For `unnoticed`: the change that the tests passed with, as in "`a + b` → `a - b`". */
  mutant?: string;
}

/** A line that is worth a look. It never changes a verdict. */
export interface Hint {
  file: string;
  line: number;
  detail: string;
}

/** New lines of which it is not known whether they are tested. */
export interface Unexamined extends LineRange {
  /** Finishes "They were not examined, since …". */
  why: string;
}

/** A test that was changed with the code. Each side has the lines that the other lacks, and may be empty. */
export interface Expectation {
  name: string;
  file: string;
  before: string;
  after: string;
}

/** What the checks and the trials show of the agent's work. The lists hold names of tests. */
export interface Evidence {
  level: Level;
  /** One line, such as `Proven: 6 tests fixed, 2 added, none broken`. */
  summary: string;
  /** The git tree of the snapshot that the verdict, the changes and the patch are about. */
  tree: string | null;
  doubts: Doubt[];
  fixed: string[];
  added: string[];
  broken: string[];
  stillFailing: string[];
  /** They passed at the start, were changed, and now fail on the old code. */
  changedExpectations: string[];
  /** Those of them whose change the text of the tests shows. */
  expectations: Expectation[];
  untested: Untested[];
  hints: Hint[];
  unexamined: Unexamined[];
}

export type LineEvidence = Pick<Evidence, 'untested' | 'hints' | 'unexamined'>;

/** One thing that the task asks for, in the reviewer's words. A place is null where the reviewer named none. */
export interface Requirement {
  text: string;
  done: string | null;
  tested: string | null;
}

/** What the reviewer said of the work. `unclear`: it gave no verdict. */
export interface Review {
  verdict: 'approve' | 'reject' | 'unclear';
  findings: string;
  /** Left out if the reviewer listed none. */
  requirements?: Requirement[];
}

export function unknownEvidence(because: string, tree: string | null = null): Evidence {
  return {
    level: 'unknown',
    summary: `Evidence unknown: ${because}`,
    tree,
    doubts: [],
    fixed: [],
    added: [],
    broken: [],
    stillFailing: [],
    changedExpectations: [],
    expectations: [],
    untested: [],
    hints: [],
    unexamined: [],
  };
}
