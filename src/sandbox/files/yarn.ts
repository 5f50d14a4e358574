import { basename, dirname, join } from 'node:path';
import { isClassicYarn } from '../../verify/toolchains/installers.js';
import { viewProject } from '../../verify/toolchains/project.js';

/**
 * Yarn 1 warns in every command unless it can write a folder for global programs, and tests that start it see that.
 * Later versions refuse to start with this variable.
 */
export function yarnVariables(files: string[], temp: string): Record<string, string> {
  const folders = files.filter((file) => basename(file) === 'yarn.lock').map(dirname);
  const isClassic = folders.length > 0 && folders.every((folder) => isClassicYarn(viewProject(folder)));
  return isClassic ? { YARN_PREFIX: join(temp, 'yarn') } : {};
}
