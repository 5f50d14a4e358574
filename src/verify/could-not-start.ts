// Tells a check that could not start from one whose tests fail. Only the second is something that an agent can mend.

import type { CheckResult } from '../core/result.js';
import { isSandboxAdvice } from '../core/sandbox.js';
import { lastLines, oneLine } from '../core/text.js';

/** The shell's codes for a program that is missing or may not be run. */
const DID_NOT_START = [126, 127];
const LACKS_SOMETHING = /No module named|Cannot find (?:module|package)|Missing script|command not found|: not found$/m;

export function couldNotStart({ status, exitCode, tests, outputTail }: CheckResult): boolean {
  if (status === 'passed') return false;
  return exitCode === null || DID_NOT_START.includes(exitCode) || (!tests?.passed && LACKS_SOMETHING.test(outputTail));
}

/** The line of a command's output that names what it lacks, or else its last lines. The sandbox's advice is kept whole. */
export function gistOf(output: string): string {
  const lines = output.split('\n');
  const own = lines.filter((line) => !isSandboxAdvice(line));
  const gist = oneLine(own.find((line) => LACKS_SOMETHING.test(line)) ?? lastLines(own.join('\n'), 3), 300);
  return [gist || 'no output', ...lines.filter(isSandboxAdvice).map((line) => oneLine(line, 1000))].join(' ');
}
