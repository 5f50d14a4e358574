import { existsSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { decodeForeignText } from '../../system/decode-text.js';

export const TASKS = ['smoke', 'test', 'lint', 'typecheck', 'format', 'build', 'e2e', 'integration'] as const;

export type Task = (typeof TASKS)[number];

/** Shell commands, to which further arguments can be appended. */
export type Tasks = Partial<Record<Task, string>>;

export interface Toolchain {
  name: string;
  tasks: Tasks;
}

/** What a toolchain is recognised by. Paths start at the project's root. */
export interface ProjectView {
  has: (...paths: string[]) => boolean;
  /** The text of those files that exist. */
  read: (...paths: string[]) => string;
  list: (folder: string) => string[];
}

export function viewProject(project: string): ProjectView {
  const statOf = (path: string): Stats | undefined => statSync(join(project, path), { throwIfNoEntry: false });
  return {
    has: (...paths) => paths.some((path) => existsSync(join(project, path))),
    read: (...paths) =>
      paths
        .filter((path) => statOf(path)?.isFile())
        .map((path) => decodeForeignText(readFileSync(join(project, path))))
        .join('\n'),
    list: (folder) => (statOf(folder)?.isDirectory() ? readdirSync(join(project, folder)) : []),
  };
}
