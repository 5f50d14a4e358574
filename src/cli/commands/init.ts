import type { Command } from 'commander';
import { UsageError } from '../../core/errors.js';
import { describeObstacle } from '../../core/obstacle.js';
import { lastLines } from '../../core/text.js';
import { inert } from '../../report/inert.js';
import { initProject, type Setup } from '../../setup/init.js';
import { terminalHost } from '../landing.js';
import { folderOf, printJson, printLine } from '../shared.js';

export function define(command: Command): void {
  command.option('--json', 'print what was found and written as JSON').action(async (options: { json?: boolean }) => {
    const host = terminalHost();
    const setup = await initProject(folderOf(command), host).catch((error: unknown) => {
      throw host.signal?.aborted ? new UsageError('interrupted. Run `chaperone init` again to finish.') : error;
    });
    if (options.json) printJson(setup);
    else printLine(inert(describeSetup(setup)));
  });
}

function describeSetup({ toolchain, tasks, files, checks, passed, fault, warnings }: Setup): string {
  const found = Object.keys(tasks).join(', ') || 'no tasks';
  return [
    toolchain === null ? 'Found no toolchain.' : `Found ${toolchain}: ${found}.`,
    ...files.map(({ action, path }) => `  ${action.padEnd(8)}${path}`),
    ...(checks.length > 0 ? ['\nChecks:'] : []),
    ...checks.map((check) => `  ${check}${passed.includes(check) ? ' (passes in a copy)' : ''}`),
    ...warnings.map((warning) => `\n${warning}`),
    ...(fault ? [`\nThe checks do not work in a copy of the project. ${describeObstacle(fault)}`] : []),
    ...(fault?.output ? [lastLines(fault.output, 15).replace(/^/gm, '  ')] : []),
    '\nNext:',
    fault ? '  chaperone doctor --run-checks --worktree' : '  chaperone doctor',
    '  chaperone run "your task"',
  ].join('\n');
}
