import type { Command } from 'commander';
import { WRAPPER } from '../../core/layout.js';
import { findObstacle } from '../../sandbox/obstacle.js';
import { initProject, type Setup } from '../../setup/init.js';
import { folderOf, printJson, printLine } from '../shared.js';

export function define(command: Command): void {
  command.option('--json', 'print what was found and written as JSON').action(async (options: { json?: boolean }) => {
    const project = folderOf(command);
    const setup = initProject(project, (await findObstacle(process.env, project)) === undefined);
    if (options.json) printJson(setup);
    else printLine(describeSetup(setup));
  });
}

function describeSetup({ toolchain, tasks, files, sandbox, warnings }: Setup): string {
  const found = Object.keys(tasks).join(', ') || 'no tasks';
  return [
    toolchain === null ? 'Found no toolchain.' : `Found ${toolchain}: ${found}.`,
    ...files.map(({ action, path }) => `  ${action.padEnd(8)}${path}`),
    ...(sandbox
      ? ['\nThe sandbox is on. If the tests need .env, a database or a host, open it in chaperone.yaml.']
      : []),
    ...warnings.map((warning) => `\n${warning}`),
    '\nNext:',
    `  ./${WRAPPER} test`,
    '  chaperone doctor',
    '  chaperone run "your task"',
    '\nCommit these files before you use --worktree or a backlog, which start from a commit.',
  ].join('\n');
}
