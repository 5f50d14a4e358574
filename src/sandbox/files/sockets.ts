import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { readText } from '../../system/read-text.js';
import { isWithin } from '../../system/within.js';
import type { MountSpec } from './mounts.js';

/** Inside, these hold nothing of the machine's but what a spec shows. */
const REPLACED = ['/tmp', '/run', '/dev'];

/**
 * A read-only mount does not stop a connection to a socket, such as Docker's. So each socket that a program outside
 * listens on is covered, unless it or its folder is `opened`.
 */
export function coverSockets(specs: MountSpec[], opened: string[]): MountSpec[] {
  const table = readText('/proc/net/unix');
  const paths = [...new Set(table.match(/(?<=\d )\/.*$/gm))].flatMap(
    (path) => tolerate(OUT_OF_REACH, () => realpathSync(path)) ?? [],
  );
  const isShown = (path: string): boolean =>
    !REPLACED.some((folder) => isWithin(folder, path)) ||
    specs.some((spec) => spec.access !== 'none' && !spec.source && isWithin(spec.path, path));
  return paths
    .filter((path) => isShown(path) && !opened.includes(path) && !opened.includes(dirname(path)))
    .sort()
    .map((path) => ({ path, access: 'none' }));
}
