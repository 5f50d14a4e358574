import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';

type Entry = 'file' | 'folder' | { linkTo: string };

/** All that a policy may learn of the disk. */
export interface FileView {
  /** What lies at an absolute path, without following a last symlink. */
  entry(path: string): Entry | undefined;
  list(folder: string): string[];
}

/** A process may end, or a link be replaced, between two looks. After any other error the call is denied. */
const NOTHING_TO_SEE = [...OUT_OF_REACH, 'ESRCH', 'EINVAL'];

export const realFiles: FileView = {
  entry: (path) =>
    tolerate(NOTHING_TO_SEE, () => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) return { linkTo: readlinkSync(path) };
      return stats && (stats.isDirectory() ? 'folder' : 'file');
    }),
  list: (folder) => tolerate(NOTHING_TO_SEE, () => readdirSync(folder)) ?? [],
};

export const noFiles: FileView = { entry: () => undefined, list: () => [] };

/** A view for one call: it asks the disk once per path, and can be told of what the call itself creates. */
export interface Snapshot extends FileView {
  assume(path: string, entry: Entry): void;
  linksAssumed(): number;
}

export function snapshotOf(files: FileView): Snapshot {
  const entries = new Map<string, Entry | undefined>();
  const listings = new Map<string, string[]>();
  let links = 0;
  return {
    entry(path) {
      if (!entries.has(path)) entries.set(path, files.entry(path));
      return entries.get(path);
    },
    list(folder) {
      const names = listings.get(folder) ?? files.list(folder);
      listings.set(folder, names);
      return names;
    },
    assume(path, entry) {
      entries.set(path, entry);
      if (typeof entry === 'object') links++;
    },
    linksAssumed: () => links,
  };
}

const MAX_LINKS = 40;

/** Follows symlinks and `..` as the kernel does. The path need not exist. */
export function realPath(files: FileView, absolute: string): string {
  const pending = absolute.split('/').reverse();
  const missing: string[] = [];
  let current = '/';
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      if (missing.pop() === undefined) current = dirname(current);
      continue;
    }
    const entry = missing.length > 0 ? undefined : files.entry(childOf(current, name));
    if (entry === undefined) missing.push(name);
    else if (typeof entry === 'object' && links++ < MAX_LINKS) {
      pending.push(...entry.linkTo.split('/').reverse());
      if (entry.linkTo.startsWith('/')) current = '/';
    } else current = childOf(current, name);
  }
  return missing.length > 0 ? childOf(current, missing.join('/')) : current;
}

/** Like `realPath`, but a symlink at the end is meant itself. */
export function namedPath(files: FileView, absolute: string): string {
  const cut = absolute.lastIndexOf('/');
  const name = absolute.slice(cut + 1);
  if (name === '' || name === '.' || name === '..') return realPath(files, absolute);
  return childOf(realPath(files, absolute.slice(0, cut)), name);
}

export function isFolder(files: FileView, absolute: string): boolean {
  return files.entry(realPath(files, absolute)) === 'folder';
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

/** Joins without tidying, since `..` after a symlink is not a matter of text. */
export function absoluteFrom(cwd: string, path: string): string {
  return path.startsWith('/') ? path : childOf(cwd, path);
}
