// Where the files that the profiles name lie on this machine.

import type { AgentFiles } from '../profiles/profile.js';
import { PROFILES, profileOf } from '../profiles/profiles.js';
import type { Access } from '../shell/effects.js';
import { absoluteFrom, childOf, realPath } from '../shell/files.js';
import type { Places } from '../shell/places.js';
import { isWithin } from '../system/within.js';

/** The agent's folder for this user, if a variable has moved it out of the home folder. */
function movedFolderOf({ folderVariable }: AgentFiles, places: Places): string | undefined {
  const moved = places.movedFolders?.[folderVariable];
  return moved ? realPath(places.files, absoluteFrom(places.project, moved)) : undefined;
}

export function protectedMovedFolders(places: Places): string[] {
  return PROFILES.flatMap(({ files }) => (files.isMovedFolderProtected && movedFolderOf(files, places)) || []);
}

/** A sign-in may be left in the usual place after the folder has moved. */
export function credentialsOf(files: AgentFiles, places: Places): string[] {
  const folders = [childOf(places.home, files.folder), movedFolderOf(files, places) ?? []].flat();
  return folders.map((folder) => childOf(folder, files.credentials.name));
}

/** Whether it writes one of the notes that the calling agent is told to keep: its memory or its plan. */
export function writesAgentNote({ mode, path, tree }: Access, places: Places): boolean {
  if (mode !== 'write' || (tree && !path.endsWith('.md')) || path.includes('/**/')) return false;
  const { project, home, state, checkouts, agent } = places;
  const inside = (folder: string | undefined): string =>
    folder !== undefined && isWithin(folder, path) ? path.slice(folder.length) : '';
  return (agent ? [profileOf(agent)] : PROFILES).some(({ files }) =>
    files.isNote?.({
      inProject: inside(project),
      inState: inside(state),
      inOwnFolder: inside(movedFolderOf(files, places) ?? realPath(places.files, childOf(home, files.folder))),
      projectFolders: () => [project, ...Object.values(checkouts?.() ?? {})],
    }),
  );
}
