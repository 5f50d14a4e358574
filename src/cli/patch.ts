// What `diff` and `backlog diff` share.
import { Option } from 'commander';
import type { Mark } from '../report/marks.js';
import { renderPatch } from '../report/patch.js';
import { useColor } from './shared.js';

export function marksOption(): Option {
  return new Option('--marks', 'mark untested lines in a pipe too, where the patch then does not apply').conflicts([
    'json',
    'stat',
  ]);
}

/** A pipe gets the very bytes unless it asks for the marks, so that `git apply` can read them. */
export function isForReading({ marks = false }: { marks?: boolean }): boolean {
  return process.stdout.isTTY || marks;
}

export function printPatch(patch: Buffer, marks: Mark[], flags: { marks?: boolean }): void {
  process.stdout.write(isForReading(flags) ? renderPatch(patch.toString(), useColor(process.stdout), marks) : patch);
}
