import { existsSync } from 'node:fs';
import { findSandboxObstacle } from '../../checker/choose-sandbox.js';
import { ok, type Patient, problem, type Remark, warning } from '../../core/remark.js';
import { foldersOnPath } from '../../sandbox/tools.js';
import { isWithin } from '../../system/within.js';

/** Says nothing if the sandbox is turned off. */
export async function examineSandbox({ settings, env, project }: Patient): Promise<Remark[]> {
  const { sandbox, allowWrite = [], allowRead = [] } = settings;
  if (!sandbox) return [];
  const obstacle = await findSandboxObstacle(settings, env, project);
  if (obstacle && sandbox === true) return [problem(obstacle.cause, obstacle.cure)];
  if (obstacle) return [warning(`Runs will not be confined. ${obstacle.cause}`, obstacle.cure)];
  const absent = [...allowWrite, ...allowRead].filter((path) => !existsSync(path));
  const programs = foldersOnPath(env).filter((folder) => isWithin(project, folder));
  return [
    ok('bubblewrap works'),
    ...absent.map((path) => warning(`There is no ${path} to open.`, 'Create it before the run, or correct the path.')),
    ...programs.map((folder) =>
      warning(
        `${folder} is on PATH and commands can write it, so a program that they put there could be run outside.`,
        'Take it off PATH, and name its programs by their paths in the checks.',
      ),
    ),
  ];
}
