import { dirname, join } from 'node:path';
import type { FileReader } from '../core/settings.js';
import { findRepositoryRoot } from '../system/repository-root.js';

/** The project's folder and those above it, nearest first, up to the repository's root. Outside a repository, only the first. */
export function foldersUpToRoot(project: string): string[] {
  const root = findRepositoryRoot(project) ?? project;
  const folders = [project];
  for (let folder = project; folder !== root; folder = dirname(folder)) folders.push(dirname(folder));
  return folders;
}

/** The nearest of those folders that holds this file. */
export function nearestFolderWith(file: string, project: string, read: FileReader): string | undefined {
  return foldersUpToRoot(project).find((folder) => read(join(folder, file)) !== undefined);
}
