import { posix } from 'node:path';
import { oneLine } from '../../core/text.js';
import type { Access, Command } from '../../shell/effects.js';
import { childOf } from '../../shell/files.js';
import type { Places } from '../../shell/places.js';
import { compileGlob } from '../../system/glob.js';
import { isWithin } from '../../system/within.js';
import type { Hazard } from './hazard.js';

/** How far a folder that was noted as a whole is searched for a name. */
const MAX_SEARCHED = 5000;

/** The user's data that a write would remove or overwrite, where no copy of it is kept. */
export function dataLostBy({ mode, path, tree, keepsContent }: Access, places: Places): Hazard[] {
  const { userData, files, project } = places;
  if (mode !== 'write' || keepsContent || userData === undefined) return [];
  // `find` stands for what it finds with a glob.
  const [start = '', name] = path.split('/**/');
  const entry = files.entry(start);
  const canHoldData = entry === 'file' || (entry === 'folder' && (tree || name !== undefined));
  if (!canHoldData || !(isWithin(project, start) || isWithin(start, project))) return [];

  const sought = name === undefined ? undefined : compileGlob(name, { nobrace: true, nocase: true });
  const isSought = (found: string): boolean => {
    const names = found.slice(start.length).split('/');
    return sought === undefined || names.slice(tree ? 0 : -1).some((each) => sought.match(each));
  };
  const lost = userData.dataWithoutCopy().find((data) => {
    if (!data.endsWith('/')) return isWithin(start, data) && isSought(data) && files.entry(data) !== undefined;
    const folder = data.slice(0, -1);
    const reached = isWithin(folder, start) ? start : isWithin(start, folder) ? folder : undefined;
    if (reached === undefined || files.entry(reached) === undefined || userData.isNew(reached)) return false;
    return holds(places, reached, isSought);
  });
  return lost === undefined ? [] : [hazardOf(lost, project)];
}

function holds({ files }: Places, folder: string, isSought: (path: string) => boolean): boolean {
  const pending = [folder];
  for (const path of pending) {
    if (isSought(path)) return true;
    if (pending.length > MAX_SEARCHED || files.entry(path) !== 'folder') continue;
    for (const name of files.list(path).slice(0, MAX_SEARCHED)) pending.push(childOf(path, name));
  }
  return false;
}

/** `git stash --all` takes ignored files off the disk. */
export function dataStashedBy({ stash, options }: Command, places: Places): Hazard[] {
  const takesIgnored = stash?.verb === 'push' && options.some(({ name }) => name === '-a');
  return takesIgnored ? dataLostBy({ mode: 'write', path: places.project, tree: true }, places) : [];
}

function hazardOf(path: string, project: string): Hazard {
  const shown = oneLine(posix.relative(project, path));
  return {
    type: 'hazard',
    kind: 'user-data',
    path,
    text: `lose ${shown}`,
    reason: `${shown} is the user's data. It was there before the run, git does not hold it, and no copy could be kept. Leave it where it is and as it is, and work with a file of another name. Say in your last message if it has to go.`,
  };
}
