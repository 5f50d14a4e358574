import { findHunks } from '../../src/probes/changes.js';
import { sortFiles } from '../../src/probes/sources.js';

/** A file as the work has changed it. */
export function changed(path: string, after: string, before = '') {
  const hunks = findHunks(before, after);
  return { path, before, after, hunks, change: { path, before: before && '100644 a', after: '100644 b' } } as never;
}

export async function sourceOf(path: string, after: string, before = '') {
  return (await sortFiles([changed(path, after, before)])).sources[0];
}
