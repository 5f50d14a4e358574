import type { CheckHost } from '../checker/terms.js';
import { interruptSignal } from '../process/interrupts.js';
import { inertLine } from '../report/inert.js';
import { listSome } from '../report/phrases.js';
import { printLine } from './shared.js';

/** Ctrl+C ends the checks. A change to the user's files that has begun is finished. */
export function terminalHost(): CheckHost {
  return {
    env: process.env,
    signal: interruptSignal(),
    onProgress: (line) => process.stderr.write(`${inertLine(line, 500)}\n`),
  };
}

export function printIndented(lines: string[]): void {
  for (const line of listSome(lines, 30, String)) printLine(`  ${inertLine(line, 500)}`);
}
