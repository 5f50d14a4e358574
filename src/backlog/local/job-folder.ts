// What a job's process leaves for its coordinator: files, which outlast either of them.
import { readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../core/errors.js';
import type { Environment } from '../../core/layout.js';
import type { ProcessIdentity } from '../../core/process.js';
import type { Secret } from '../../core/secret-values.js';
import type { ResolvedTerms } from '../../run/inputs/resolved-terms.js';
import { writeAtomically } from '../../system/atomic.js';
import { bestEffort } from '../../system/best-effort.js';
import { ifExists } from '../../system/expected-errors.js';
import type { Job } from '../executor.js';

/** Where a machine runs its jobs. */
export interface JobPlace {
  project: string;
  config?: string;
  configRef?: string;
}

/** All that a job's process is told. */
export interface Order extends JobPlace {
  job: Job;
  terms: ResolvedTerms;
  /** The folder under which the run writes its reports. The job's own folder lies in it. */
  artifacts: string;
  /** These two are as in `RunHost`. An order is never stored. */
  withheld?: Environment;
  quoted?: Secret[];
}

/** Owns a job that was given up before any process had it. */
export const NOBODY: ProcessIdentity = { pid: 1, startTime: 'never' };

/** A job has one owner, for good, so it runs once however often it is started. False if it has one already. */
export function takeJob(dir: string, owner: ProcessIdentity): boolean {
  try {
    symlinkSync(JSON.stringify(owner), join(dir, 'owner'));
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

export function ownerOf(dir: string): ProcessIdentity | undefined {
  const link = ifExists(() => readlinkSync(join(dir, 'owner')));
  return link === undefined ? undefined : (JSON.parse(link) as ProcessIdentity);
}

/** Notes why the job came to no verdict of its own. Without the note, as on a full disk, it still counts as lost. */
export function writeLoss(dir: string, why: string): void {
  bestEffort(() => writeAtomically(join(dir, 'lost'), why));
}

export function readLoss(dir: string): string | undefined {
  return ifExists(() => readFileSync(join(dir, 'lost'), 'utf8'));
}
