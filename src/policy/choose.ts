import { join, relative } from 'node:path';
import { readFromDisk } from '../config/files.js';
import { foldersUpToRoot, nearestFolderWith } from '../config/nearest.js';
import { PROJECT_POLICY, WRAPPER } from '../core/layout.js';
import type { FileReader } from '../core/settings.js';
import { isWithin } from '../system/within.js';
import { type LoadOptions, loadPolicy } from './load.js';
import type { Policy } from './policy.js';

interface Choice {
  read?: FileReader;
  /** The folder of the project's settings file. */
  settingsFolder?: string;
}

/** The setting, else the nearest policy of the repository, else the one for the wrapper where there is one, else balanced. */
export function choosePolicy(setting: string | undefined, project: string, choice: Choice = {}): Policy {
  const { read = readFromDisk, settingsFolder } = choice;
  function find(): string {
    const folder = nearestFolderWith(PROJECT_POLICY, project, read);
    if (folder !== undefined) return join(folder, PROJECT_POLICY);
    return read(join(project, WRAPPER)) ? 'command_policy' : 'balanced';
  }
  return loadPolicy(setting ?? find(), { cwd: project, read, subfolderOf: subfoldersFor(project, settingsFolder) });
}

/** A policy speaks of a folder above the project if it is that folder's own, or lies beside or below the settings there. */
export function subfoldersFor(project: string, settingsFolder = project): LoadOptions['subfolderOf'] {
  return (path) => {
    const owner = foldersUpToRoot(project).find((folder) => path === join(folder, PROJECT_POLICY));
    const isOfSettings = isWithin(settingsFolder, path) && !isWithin(project, path);
    return relative(owner ?? (isOfSettings ? settingsFolder : project), project) || undefined;
  };
}
