import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { readText } from '../../system/read-text.js';
import { isWithin } from '../../system/within.js';
import type { Place } from './mounts.js';

/** Inside, these hold nothing of the machine's but what a place shows. */
const REPLACED = ['/tmp', '/run', '/dev'];

/**
 * A read-only mount does not stop a connection to a socket, such as Docker's. So each socket that a program outside
 * listens on is covered, unless it or its folder is `opened`.
 */
export function coverSockets(places: Place[], opened: string[]): Place[] {
  const table = readText('/proc/net/unix');
  const paths = [...new Set(table.match(/(?<=\d )\/.*$/gm))].flatMap(
    (path) => tolerate(OUT_OF_REACH, () => realpathSync(path)) ?? [],
  );
  const isShown = (path: string): boolean =>
    !REPLACED.some((folder) => isWithin(folder, path)) ||
    places.some((place) => place.access !== 'none' && !place.source && isWithin(place.path, path));
  return paths
    .filter((path) => isShown(path) && !opened.includes(path) && !opened.includes(dirname(path)))
    .sort()
    .map((path) => ({ path, access: 'none' }));
}
