import { oneLine } from './text.js';

export const MAX_FILE_MB = 100;

/** The project as a run found it. The content lies in the run's store, which may be moved or copied. */
export interface TakenBaseline {
  /** The id of a tree in the store. */
  tree: string;
  /** The project's folder from the repository's root: empty, or ending in a slash. */
  prefix: string;
  /** In milliseconds since the epoch. */
  takenAt: number;
}

/** A machine without git has no baseline. */
export type Baseline = TakenBaseline | { tree: null; problem: string };

/** The project's files at one moment, without the ignored ones. */
export interface Snapshot {
  /** The id of a tree in the store. */
  tree: string;
  /** The baseline with what the user had changed by then, if anything. The run's diff starts here. */
  from?: string;
  /** The changed files that the tree lacks. It is complete if there are none. */
  leftOut: LeftOutFile[];
}

export interface LeftOutFile {
  /** From the project's folder. */
  path: string;
  reason: keyof typeof REASONS;
}

const REASONS = {
  too_large: `it is over ${MAX_FILE_MB} MB`,
  unreadable: 'it cannot be read',
  ignored_at_start: "it is in git's index now, but was ignored when the run began",
  not_recorded: 'it could not be stored',
};

export function describeLeftOut({ path, reason }: LeftOutFile): string {
  return `${oneLine(path)} is left out of the changes: ${REASONS[reason]}.`;
}

/** The project's folder from the repository's root, where a patch's names start: empty, or ending in a slash. */
export function prefixOf(baseline: Baseline | undefined): string {
  return baseline?.tree ? baseline.prefix : '';
}
