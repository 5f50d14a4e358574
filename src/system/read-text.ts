import { readFileSync } from 'node:fs';
import { OUT_OF_REACH, tolerate } from './expected-errors.js';

/** The last three are a socket, a file of a process that has just ended, and one of a cgroup that was just removed. */
const NO_READABLE_FILE = [...OUT_OF_REACH, 'EISDIR', 'ENXIO', 'ESRCH', 'ENODEV'];

/** A file's bytes. There are none where no file is at the path, or none that this user may read. */
export function readBytes(path: string): Buffer {
  return tolerate(NO_READABLE_FILE, () => readFileSync(path)) ?? Buffer.of();
}

/** The same as UTF-8 text, for files that a program wrote. */
export function readText(path: string): string {
  return readBytes(path).toString();
}
