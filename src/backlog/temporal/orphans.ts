// A job's process outlives a worker that is killed, and nobody will ask for its result.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseObject } from '../../core/fields.js';
import type { ProcessIdentity } from '../../core/process.js';
import { isAlive } from '../../process/processes.js';
import { ownIdentity } from '../../runs/claim.js';
import { writeAtomically } from '../../system/atomic.js';
import { bestEffort } from '../../system/best-effort.js';
import { ifExists, tolerate } from '../../system/expected-errors.js';
import { ownerOf } from '../local/job-folder.js';

/** Notes that this process is the one that wants the job. */
export function adoptJob(dir: string): void {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  writeAtomically(join(dir, 'worker.json'), JSON.stringify(ownIdentity()));
}

/** Ends the runs that dead workers have left, and gives their ids. Their worktrees stay. */
export function endOrphans(jobs: string): string[] {
  return (ifExists(() => readdirSync(jobs)) ?? []).filter((runId) => {
    const dir = join(jobs, runId);
    const worker = ifExists(
      () => parseObject(readFileSync(join(dir, 'worker.json'), 'utf8')) as ProcessIdentity | undefined,
    );
    if (!worker || isAlive(worker)) return false;
    const owner = ownerOf(dir);
    const isRunning = owner !== undefined && isAlive(owner);
    // A run that is ending still writes to the folder, so the next start removes that.
    if (isRunning) tolerate(['ESRCH'], () => process.kill(owner.pid, 'SIGTERM'));
    else bestEffort(() => rmSync(dir, { recursive: true }));
    return isRunning;
  });
}
