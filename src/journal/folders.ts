import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../core/duration.js';
import { codeOf } from '../core/errors.js';

/** The files of one run, in the state folder. */
export interface RunFolder {
  id: string;
  state: string;
  dir: string;
  journal: string;
  recording: string;
  log: string;
  patch: string;
  page: string;
  /** The output of the hidden tests, which no report shows. */
  hiddenLog: string;
  /** The task as it was written, where the journal has it masked. */
  writtenTask: string;
  /** The secrets that the task and the user's messages quote. */
  quoted: string;
  /** The store of the project's snapshots. */
  baseline: string;
  /** The copies of the project in which trials run. */
  trials: string;
  /** Notices, sent or not. */
  outbox: string;
  /** What the agent is handed, and what its command hooks hand back. */
  agent: string;
  /** The sandbox's scripts. */
  sandbox: string;
}

export const KEPT_FOR = 30 * DAY;

const RUN_ID = /^[0-9a-z][\w-]*$/i;

export function newRunId(): string {
  return randomBytes(6).toString('hex');
}

export function runFolder(state: string, id: string): RunFolder {
  const dir = join(state, 'runs', id);
  return {
    id,
    state,
    dir,
    journal: join(dir, 'journal.jsonl'),
    recording: join(dir, 'terminal.cast'),
    log: join(dir, 'terminal.log'),
    patch: join(dir, 'changes.patch'),
    page: join(dir, 'report.html'),
    hiddenLog: join(dir, 'hidden.log'),
    writtenTask: join(dir, 'task.txt'),
    quoted: join(dir, 'quoted.jsonl'),
    baseline: join(dir, 'baseline'),
    trials: join(dir, 'trials'),
    outbox: join(dir, 'outbox'),
    agent: join(dir, 'agent'),
    sandbox: join(dir, 'sandbox'),
  };
}

/** A folder that is there already may be the user's own, and keeps its mode. What is made in it is private. */
export function createStateFolder(state: string): void {
  const isNew = mkdirSync(state, { recursive: true, mode: 0o700 }) !== undefined;
  // Inside a project, it must stay out of the agent's commits and stashes.
  if (isNew) writeFileSync(join(state, '.gitignore'), '*\n');
  for (const name of ['runs', 'claims', 'worktrees']) mkdirSync(join(state, name), { recursive: true, mode: 0o700 });
}

export function listRunFolders(state: string): RunFolder[] {
  try {
    return readdirSync(join(state, 'runs'), { withFileTypes: true })
      .filter((entry) => !entry.isFile() && RUN_ID.test(entry.name))
      .map(({ name }) => runFolder(state, name));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}
