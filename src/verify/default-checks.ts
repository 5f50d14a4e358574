import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../core/errors.js';
import { WRAPPER } from '../core/layout.js';
import { findTestCommand } from './toolchains/test-command.js';

/** The user's checks, else the wrapper's tests, else the project's test command. Empty means that the user chose none. */
export function resolveChecks(verify: string[] | undefined, project: string): string[] | undefined {
  if (verify !== undefined) return verify;
  if (existsSync(join(project, WRAPPER))) return [callWrapper(project, 'test')];
  const { command } = findTestCommand(project);
  return command === undefined ? undefined : [command];
}

/** The command for one task of the project's wrapper. */
export function callWrapper(project: string, task: string): string {
  // The agent could not mend a lost run bit, since the wrapper is protected.
  return isExecutable(join(project, WRAPPER)) ? `./${WRAPPER} ${task}` : `bash ${WRAPPER} ${task}`;
}

/** Says so if the check is one that Chaperone found, and nobody chose. */
export function describeFoundCheck(verify: string[] | undefined, [check]: string[] = []): string[] {
  if (verify !== undefined || check === undefined || check.includes(WRAPPER)) return [];
  return [
    `No check is set, so the project's test command is the check: \`${check}\`. To choose, give --verify or run \`chaperone init\`.`,
  ];
}

/** For a usage error: why there are no checks, and how to get one. */
export function explainNoChecks(project: string): string {
  const found = findTestCommand(project);
  const cause = found.command === undefined ? `None is set, and ${found.why}. ` : '';
  return `${cause}Give --verify with the command that tests this project, or choose --no-verify.`;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EACCES') return false;
    throw error;
  }
}
