import { messageOf, UsageError } from '../../core/errors.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { viewProject } from './project.js';
import { findToolchains } from './toolchains.js';

/** The command that runs the project's tests, as a person would type it, or else why none was found. */
export function findTestCommand(project: string): { command: string } | { command?: undefined; why: string } {
  try {
    const toolchains = tolerate(OUT_OF_REACH, () => findToolchains(viewProject(project)));
    if (toolchains === undefined) return { why: "the project's files cannot be read" };
    const test = toolchains[0]?.tasks.test;
    if (test === undefined) return { why: 'the project shows no test command' };
    // A task is spelled so that arguments can follow it, and a check needs none.
    return { command: test.replace(/ --$/, '').replace(/\b(npm|pnpm|yarn) run test(?= |$)/, '$1 test') };
  } catch (error) {
    // A faulty manifest must not stop what needs no check, such as a session in which it is mended.
    if (error instanceof UsageError) return { why: messageOf(error) };
    throw error;
  }
}
