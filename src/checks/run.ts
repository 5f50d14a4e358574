import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { WRAPPER } from '../core/layout.js';
import type { CheckResult } from '../core/result.js';
import { type CommandOptions, runCommand } from './command.js';
import { createCounter } from './counts.js';
import { watchReport } from './wrapper-report.js';

export { runCommand };

/** The user's checks, or else the wrapper where it exists. */
export function resolveChecks(verify: string[] | undefined, project: string): string[] | undefined {
  const wrapper = join(project, WRAPPER);
  if (verify !== undefined || !existsSync(wrapper)) return verify;
  try {
    accessSync(wrapper, constants.X_OK);
    return [`./${WRAPPER} test`];
  } catch {
    // The agent could not mend a lost run bit, since the wrapper is protected.
    return [`bash ${WRAPPER} test`];
  }
}

/** One result for each command, in order. After an abort, those that are left fail without being started. */
export async function runChecks(commands: string[], options: CommandOptions): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const command of commands) results.push(await runCheck(command, options));
  return results;
}

async function runCheck(command: string, options: CommandOptions): Promise<CheckResult> {
  const readFreshReport = watchReport(command, options.cwd);
  const counter = createCounter();
  const onOutput = (text: string): void => {
    counter.write(text);
    options.onOutput?.(text);
  };
  const outcome = await runCommand(command, { ...options, onOutput });
  const report = readFreshReport?.();
  let status: CheckResult['status'] = outcome.exitCode === 0 ? 'passed' : 'failed';
  if (status === 'passed' && readFreshReport !== undefined && report?.status !== 'pass') {
    status = report === undefined ? 'report_missing' : 'failed';
  }
  const tests = report?.tests ?? counter.finish();
  return { command, status, ...outcome, tests, suggestedFix: report?.suggestedFix ?? null };
}
