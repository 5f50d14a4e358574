import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { readFromDisk } from '../../config/files.js';
import { foldersUpToRoot, nearestFolderWith } from '../../config/nearest.js';
import { loadSettings, readOverrides } from '../../config/settings.js';
import { fromSubfolder } from '../../config/subfolder.js';
import { type Environment, SETTINGS_FILE, WRAPPER } from '../../core/layout.js';
import type { SettingsInput } from '../../core/settings.js';
import { readerAtRef } from '../../workspace/git-ref.js';
import type { TermsRequest } from './terms.js';

/**
 * Checks work only in the folder for which they were written. So a request from a subfolder that takes its checks from
 * a settings file above it becomes a request for that file's folder. `startedIn` is then the subfolder, from there.
 */
export function inFolderOfChecks<Request extends TermsRequest & { configRef?: string }>(
  request: Request,
  env: Environment,
): Request & { startedIn?: string } {
  const { project, flags, config, configRef } = request;
  const hasOwnChecks = flags.verify !== undefined || config !== undefined || existsSync(join(project, WRAPPER));
  if (hasOwnChecks || foldersUpToRoot(project).length === 1) return request;
  const read = configRef === undefined ? readFromDisk : readerAtRef(project, configRef);
  const folder = nearestFolderWith(SETTINGS_FILE, project, read) ?? project;
  if (folder === project || !loadSettings({ project: folder, env, read }).settings.verify?.length) return request;
  const startedIn = relative(folder, project);
  const moved = fromSubfolder(readOverrides(flags, project, env), startedIn) as SettingsInput;
  return { ...request, project: folder, flags: moved, startedIn };
}

/** For the person. */
export function describeMove({ project, startedIn }: { project: string; startedIn?: string }): string[] {
  if (startedIn === undefined) return [];
  return [
    `The checks are those of ${join(project, SETTINGS_FILE)}, so that folder is the project. To work in ${startedIn} alone, give --verify.`,
  ];
}

/** For the agent. */
export function describeStart(startedIn: string | undefined): string | undefined {
  return startedIn && `The task was given in the folder ${startedIn}, so a path in it may start there.`;
}
