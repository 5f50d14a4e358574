import { join, relative } from 'node:path';
import { readFromDisk } from '../../config/files.js';
import { foldersUpToRoot } from '../../config/nearest.js';
import { loadSettings, readOverrides } from '../../config/settings.js';
import { fromSubfolder } from '../../config/subfolder.js';
import { type Environment, SETTINGS_FILE, WRAPPER } from '../../core/layout.js';
import type { SettingsInput } from '../../core/settings.js';
import { readerAtRef } from '../../workspace/git-ref.js';
import type { TermsRequest } from './terms.js';

type Place = Pick<TermsRequest, 'project' | 'startedIn'>;

/**
 * Checks work only in the folder for which they were written. So a request from a subfolder that takes its checks from
 * a settings file or a wrapper above it becomes a request for that file's folder.
 */
export function inFolderOfChecks<Request extends TermsRequest & { configRef?: string }>(
  request: Request,
  env: Environment,
): Request {
  const { project, flags, config, configRef } = request;
  if (flags.verify !== undefined || config !== undefined || foldersUpToRoot(project).length === 1) return request;
  const read = configRef === undefined ? readFromDisk : readerAtRef(project, configRef);
  const has = (folder: string, file: string): boolean => read(join(folder, file)) !== undefined;
  const folder = foldersUpToRoot(project).find((each) => has(each, SETTINGS_FILE) || has(each, WRAPPER)) ?? project;
  if (folder === project) return request;
  const { verify } = loadSettings({ project: folder, env, read }).settings;
  if (!(verify ? verify.length > 0 : has(folder, WRAPPER))) return request;
  const place = { project: folder, startedIn: relative(folder, project) };
  return { ...request, ...place, flags: flagsForProject(flags, place, env) };
}

/** Flags that were written for the folder in which the request was made. */
export function flagsForProject(flags: SettingsInput, { project, startedIn }: Place, env: Environment): SettingsInput {
  if (startedIn === undefined) return flags;
  return fromSubfolder(readOverrides(flags, join(project, startedIn), env), startedIn) as SettingsInput;
}

/** For the person. */
export function describeMove({ project, startedIn }: Place): string[] {
  if (startedIn === undefined) return [];
  return [
    `The checks are those of ${project}, so that folder is the project. To work in ${startedIn} alone, give --verify.`,
  ];
}

/** For the agent. */
export function describeStart(startedIn: string | undefined): string | undefined {
  return startedIn && `The task was given in the folder ${startedIn}, so a path in it may start there.`;
}
