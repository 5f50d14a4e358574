// A run's journal has its task masked, since reports are made of it and a worker sends it. An agent needs it as written.
import { readFileSync, writeFileSync } from 'node:fs';
import type { RunFolder } from '../journal/folders.js';
import { ifExists } from '../system/expected-errors.js';

export function keepWrittenTask(folder: RunFolder, task: string): void {
  writeFileSync(folder.writtenTask, task, { mode: 0o600 });
}

/** Undefined where the mask changed nothing, and for the runs of older releases. */
export function readWrittenTask(folder: RunFolder): string | undefined {
  return ifExists(() => readFileSync(folder.writtenTask, 'utf8'));
}
