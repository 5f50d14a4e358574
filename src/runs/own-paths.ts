import { join, relative } from 'node:path';
import { homeFolder } from '../config/folders.js';
import type { Environment } from '../core/layout.js';
import { PROFILES } from '../profiles/profiles.js';
import { realPathOf } from '../system/look-at.js';
import { isWithin } from '../system/within.js';

/** The state folder may also hold files of the user's, so only what Chaperone writes there is named. */
const IN_STATE = ['runs/#', 'worktrees/#', 'claims', ...PROFILES.flatMap(({ files }) => files.own.inState), 'monitor'];
const IN_HOME = [...PROFILES.flatMap(({ files }) => files.own.inHome), '.cache', '.npm', '.local/state'];
const FOLDER_VARIABLES = [...PROFILES.map(({ files }) => files.folderVariable), 'XDG_CACHE_HOME', 'TMPDIR'];

/** Where Chaperone and the agents keep their own files inside the workspace, for `matchOwnPaths`. As a rule, nowhere. */
export function listOwnPaths(workspace: string, state: string, env: Environment): string[] {
  const real = (path: string): string => realPathOf(path) ?? path;
  const home = real(homeFolder(env));
  const paths = [
    ...IN_STATE.map((name) => join(real(state), name)),
    ...(home === workspace ? IN_HOME.map((name) => join(home, name)) : [home]),
    ...FOLDER_VARIABLES.flatMap((name) => (env[name] ? [real(env[name])] : [])),
  ];
  return paths
    .filter((path) => path !== workspace && isWithin(workspace, path))
    .map((path) => relative(workspace, path));
}
