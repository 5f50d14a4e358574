// What an undo has changed, so that `--redo` takes back that and no more.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunFolder } from '../journal/folders.js';
import { writeAtomically } from '../system/atomic.js';
import { ifExists } from '../system/expected-errors.js';
import type { HeadMove } from '../workspace/authorship/record.js';
import type { ModeChange } from '../workspace/disk-watch.js';
import type { IndexChange } from '../workspace/index-entries.js';
import type { GitPath } from '../workspace/paths.js';

export interface GitSteps {
  head?: HeadMove;
  index: IndexChange[];
  /** The stash entries to put back, or for a redo to drop again. */
  stashes: string[];
}

export interface Receipt extends GitSteps {
  files: GitPath[];
  modes: ModeChange[];
  /** It also took back the files in doubt. */
  isForced?: boolean;
}

export const NO_STEPS: Receipt = { files: [], modes: [], index: [], stashes: [] };

const fileOf = ({ dir }: RunFolder): string => join(dir, 'undo.json');

/** Undefined if the run has never been undone, or only by an earlier release. */
export function readReceipt(folder: RunFolder): Receipt | undefined {
  const text = ifExists(() => readFileSync(fileOf(folder), 'utf8'));
  return text === undefined ? undefined : (JSON.parse(text) as Receipt);
}

/** Call it before the steps are taken. An undo that is run again adds to the first try, which saw the state before both. */
export function addToReceipt(folder: RunFolder, steps: Receipt): void {
  const earlier = readReceipt(folder) ?? NO_STEPS;
  const firstOfEach = <Change extends { path: GitPath }>(first: Change[], later: Change[]): Change[] => [
    ...new Map([...later, ...first].map((change) => [change.path, change])).values(),
  ];
  const receipt: Receipt = {
    files: [...new Set([...earlier.files, ...steps.files])],
    modes: firstOfEach(earlier.modes, steps.modes),
    index: firstOfEach(earlier.index, steps.index),
    stashes: [...new Set([...earlier.stashes, ...steps.stashes])],
    head: earlier.head ?? steps.head,
    isForced: steps.isForced,
  };
  writeAtomically(fileOf(folder), JSON.stringify(receipt));
}

export function clearReceipt(folder: RunFolder): void {
  writeAtomically(fileOf(folder), JSON.stringify(NO_STEPS));
}
