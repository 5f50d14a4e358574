import type { Result } from '../core/result.js';
import { EXIT_CODES } from '../core/verdict.js';
import { renderText } from '../report/text.js';
import { printJson, printLine, useColor } from './shared.js';

/** Prints a run's result, and exits as its verdict says. */
export function printResult(result: Result, json: boolean | undefined): void {
  if (json) printJson(result);
  else printLine(renderText(result, { color: useColor(process.stdout) }).trimEnd());
  process.exitCode = EXIT_CODES[result.verdict];
}
