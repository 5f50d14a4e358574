// From the name of a list to its bytes, and to those of the files that its tool keeps beside it.
import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { readNamedInput } from '../../config/files.js';
import { decodeForeignText } from '../../system/decode-text.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { findTasksFolder, loadTaskFolder, type TaskFolder } from './backlog-md/folder.js';
import { isTaskFile } from './backlog-md/task-file.js';
import { MOST_BYTES } from './limits.js';
import { findCurrentTag } from './task-master/tags.js';

/** The names of lists that are no file: standard input, and the text that an MCP client gives. */
export const STDIN_LIST = 'stdin';
export const INLINE_LIST = 'list';

/** Enough to hold a file's front matter. */
const HEAD_BYTES = 64 * 1024;

export interface ListFile {
  /** What messages call it. */
  name: string;
  /** Empty for a folder. */
  bytes: Uint8Array;
  /** The Backlog.md folder that is the list, or that the list is a task file of. */
  folder?: TaskFolder;
  /** The tag that Task Master has been switched to. */
  currentTag?: string;
}

/** Reads the file or folder of this name in `project`, or the stream in its place. */
export async function readListFile(name: string, project: string, stream?: Readable): Promise<ListFile> {
  const path = resolve(project, name);
  if (!stream && tolerate(OUT_OF_REACH, () => statSync(path))?.isDirectory()) {
    // `backlog` and `backlog/tasks` get one name, so a later night knows them as one list.
    const tasks = findTasksFolder(name, project);
    return { name: tasks, bytes: new Uint8Array(), folder: { ...loadTaskFolder(tasks, project), isList: true } };
  }
  const input = { label: `the list ${name}`, source: stream ?? name, folder: project, maxBytes: MOST_BYTES.JSON };
  const bytes = await readNamedInput(input);
  if (stream) return { name, bytes };
  const hasSiblings = name.endsWith('.md') && isTaskFile(decodeForeignText(bytes.subarray(0, HEAD_BYTES)));
  if (hasSiblings) return { name, bytes, folder: { ...loadTaskFolder(dirname(name), project), isList: false } };
  return { name, bytes, currentTag: findCurrentTag(path) };
}

/** Both are paths from one folder. Backlog.md moves a finished task's file from `tasks` to `completed`. */
export function isPartOfList(path: string, list: string): boolean {
  const folders = [list || '.', ...(basename(list) === 'tasks' ? [join(list, '../completed')] : [])];
  return path === list || (path.endsWith('.md') && folders.includes(dirname(path)));
}
