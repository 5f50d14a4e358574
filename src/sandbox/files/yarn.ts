import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../core/layout.js';
import { isClassicYarn } from '../../verify/toolchains/installers.js';
import { viewProject } from '../../verify/toolchains/project.js';
import { expandFolder } from './caches.js';

/**
 * Yarn 1 warns in every command unless it can write its cache and a folder for global programs, and tests that start it
 * see that. Later versions refuse to start with these variables.
 */
export function yarnVariables(files: string[], temp: string, env: Environment): Record<string, string> {
  const folders = files.filter((file) => basename(file) === 'yarn.lock').map(dirname);
  const isClassic = folders.length > 0 && folders.every((folder) => isClassicYarn(viewProject(folder)));
  if (!isClassic) return {};
  // For root, Yarn 1 would choose a cache in /usr/local/share, which is read-only here.
  // This variable only names a preference, so a user's `cache-folder` still wins.
  const needsCache = process.getuid?.() === 0 && !env.YARN_PREFERRED_CACHE_FOLDER;
  const cache = needsCache && expandFolder('$YARN_CACHE_FOLDER', env);
  return { YARN_PREFIX: join(temp, 'yarn'), ...(cache && { YARN_PREFERRED_CACHE_FOLDER: cache }) };
}
