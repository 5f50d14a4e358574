import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { unlessUsageError } from '../../system/unless-usage-error.js';
import { viewProject } from './project.js';
import { findToolchains } from './toolchains.js';

/** The command that runs the project's tests, as a person would type it. Undefined if the project shows none. */
export function findTestCommand(project: string): string | undefined {
  // This is only advice, so a manifest that is faulty or unreadable gives none.
  const toolchains = tolerate(OUT_OF_REACH, () => unlessUsageError(() => findToolchains(viewProject(project))));
  const test = toolchains?.[0]?.tasks.test;
  // A task is spelled so that arguments can follow it, and a check needs none.
  return test?.replace(/ --$/, '').replace(/^(npm|pnpm|yarn) run test$/, '$1 test');
}

/** How to give this project a check. */
export function proposeVerifyFlag(project: string): string {
  const test = findTestCommand(project);
  return test === undefined ? '--verify with the command that tests this project' : `--verify "${test}"`;
}
