// The leads that an experiment has shown to be harmless, so that each task of a backlog need not show it again.

import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { WorkingCopy } from '../copies/record.js';
import { asList } from '../core/fields.js';
import type { Obstacle } from '../core/obstacle.js';
import { writeAtomically } from '../system/atomic.js';
import { sha256 } from '../system/hash.js';
import { readFields } from '../system/read-fields.js';
import { findCommit } from '../workspace/branches.js';
import type { Checker } from './checker.js';

/** In the state folder: one file for each project and its checks. */
const REHEARSED = 'rehearsed';

interface Notes {
  file: string;
  /** The notes hold for as long as the user's checkout is at this commit. */
  head: string | undefined;
  harmless: unknown[];
}

export async function areHarmless(checker: Checker, worktree: WorkingCopy, leads: Obstacle[]): Promise<boolean> {
  if (leads.length === 0) return true;
  const known = new Set((await readNotes(checker, worktree)).harmless);
  return leads.every(({ cause }) => known.has(sha256(cause)));
}

export async function noteHarmless(checker: Checker, worktree: WorkingCopy, leads: Obstacle[]): Promise<void> {
  if (leads.length === 0) return;
  const { file, head, harmless } = await readNotes(checker, worktree);
  const all = new Set([...harmless, ...leads.map(({ cause }) => sha256(cause))]);
  mkdirSync(dirname(file), { recursive: true });
  writeAtomically(file, JSON.stringify({ head, harmless: [...all] }));
}

async function readNotes({ terms, site }: Checker, { original, prefix }: WorkingCopy): Promise<Notes> {
  const { setup, sandbox } = terms.settings;
  const key = sha256(JSON.stringify([original, prefix, terms.checks, setup, sandbox === true]));
  const file = join(site.owner.state, REHEARSED, `${key.slice(0, 16)}.json`);
  const [head, stored] = [await findCommit({ cwd: original }, 'HEAD'), readFields(file)];
  return { file, head, harmless: stored.head === head ? asList(stored.harmless) : [] };
}
