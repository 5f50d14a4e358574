import { mkdtempSync, readlinkSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { RunFolder } from '../../journal/folders.js';
import { bestEffort } from '../../system/best-effort.js';
import { MISSING, tolerate } from '../../system/expected-errors.js';

/** macOS takes 104 bytes for a socket's path. */
const LONGEST_PATH = 100;

const usualPath = (folder: RunFolder): string => join(folder.dir, 'control.sock');

/** Where the state folder lies too deep, the socket goes in a private temporary folder, and a link points to it. */
export function reserveControlSocket(folder: RunFolder): string {
  if (Buffer.byteLength(usualPath(folder)) <= LONGEST_PATH) return usualPath(folder);
  const path = join(mkdtempSync('/tmp/chaperone-'), 'control.sock');
  symlinkSync(path, usualPath(folder));
  return path;
}

export function controlSocketOf(folder: RunFolder): string {
  // A socket that lies at the usual path is no link, which gives EINVAL.
  return tolerate([...MISSING, 'EINVAL'], () => readlinkSync(usualPath(folder))) ?? usualPath(folder);
}

export function removeControlSocket(folder: RunFolder): void {
  const path = controlSocketOf(folder);
  for (const file of [path, usualPath(folder)]) bestEffort(() => rmSync(file));
  if (path !== usualPath(folder)) bestEffort(() => rmdirSync(dirname(path)));
}
