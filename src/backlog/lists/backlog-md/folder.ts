// The files of a Backlog.md project.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { messageOf, UsageError } from '../../../core/errors.js';
import { ifExists, OUT_OF_REACH, tolerate } from '../../../system/expected-errors.js';
import { fault } from '../item.js';
import { FOLDER_LIMITS } from '../limits.js';

/** Backlog.md moves a task's file from one of these folders to another. */
const SHELVES = ['tasks', 'completed', 'drafts', 'archive/tasks', 'archive/drafts'] as const;
const CONFIGS = ['config.yml', 'config.yaml', '../backlog.config.yml'];

export type Shelf = (typeof SHELVES)[number];

export interface ShelvedFile {
  name: string;
  shelf: Shelf;
  /** Empty for anything but a Markdown file. */
  bytes: Uint8Array;
}

export interface TaskFolder {
  /** False where the list is one of its files. */
  isList: boolean;
  files: ShelvedFile[];
  config?: { name: string; bytes: Uint8Array };
}

export function findTasksFolder(name: string, project: string): string {
  const hasTasks = tolerate(OUT_OF_REACH, () => statSync(resolve(project, name, 'tasks')))?.isDirectory();
  return join(name, hasTasks ? 'tasks' : '.').replace(/(?<=.)\/$/, '');
}

/** With the other shelves beside it, if it is `tasks`. No file is read before all are known to be within the limits. */
export function loadTaskFolder(name: string, project: string): Omit<TaskFolder, 'isList'> {
  try {
    return load(name, project);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UsageError(`cannot read the list ${name}: ${messageOf(error)}`, { cause: error });
  }
}

function load(folder: string, project: string): Omit<TaskFolder, 'isList'> {
  const path = resolve(project, folder);
  const hasShelves = basename(path) === 'tasks' && !path.endsWith('/archive/tasks');
  const own = SHELVES.findLast((shelf) => path.endsWith(`/${shelf}`)) ?? 'tasks';
  const entries = (hasShelves ? SHELVES : [own]).flatMap((shelf) => {
    const where = shelf === own ? folder : join(folder, '..', shelf);
    const names = ifExists(() => readdirSync(resolve(project, where))) ?? [];
    return names.filter((name) => !name.startsWith('.')).map((name) => ({ name: join(where, name), shelf }));
  });
  const start = { file: folder, line: 1 };
  if (entries.length > FOLDER_LIMITS.files) {
    throw fault(start, `the folder is over the limit of ${FOLDER_LIMITS.files} files`);
  }
  const sizeOf = (name: string): number => {
    const stats = ifExists(() => statSync(resolve(project, name)));
    return stats?.isFile() ? stats.size : 0;
  };
  const config = CONFIGS.map((name) => join(folder, '..', name)).find((name) => hasShelves && sizeOf(name) > 0);
  const sized = entries.map((entry) => ({ ...entry, size: entry.name.endsWith('.md') ? sizeOf(entry.name) : 0 }));
  if (sized.reduce((sum, { size }) => sum + size, config ? sizeOf(config) : 0) > FOLDER_LIMITS.bytes) {
    throw fault(start, `the folder is over the limit of ${FOLDER_LIMITS.bytes / 2 ** 20} MB`);
  }
  const read = (name: string): Uint8Array => readFileSync(resolve(project, name));
  return {
    files: sized.map(({ name, shelf, size }) => ({ name, shelf, bytes: size > 0 ? read(name) : new Uint8Array() })),
    config: config === undefined ? undefined : { name: config, bytes: read(config) },
  };
}
