export const LEVELS = ['proven', 'unproven', 'doubtful', 'unknown'] as const;
export const DOUBTS = ['tests_changed', 'tests_vanished', 'tests_untried', 'outside_patch', 'flaky'] as const;

export type Level = (typeof LEVELS)[number];

/** A reason to distrust checks that passed. */
export interface Doubt {
  kind: (typeof DOUBTS)[number];
  detail: string;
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
}

/** What the reviewer said of the work. `unclear`: it gave no verdict. */
export interface Review {
  verdict: 'approve' | 'reject' | 'unclear';
  findings: string;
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
  };
}
