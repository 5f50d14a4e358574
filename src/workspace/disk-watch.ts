// Finds what has changed in a folder since the last look, without git. The kernel says which folders to read again.

import { type FSWatcher, readdirSync, type Stats, watch } from 'node:fs';
import { posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { OUT_OF_REACH, tolerate, tolerateSystemErrors } from '../system/expected-errors.js';
import { finishInSlices, type Pausable } from '../system/pausable.js';
import { readText } from '../system/read-text.js';
import type { GitPath } from './paths.js';
import { fileAt, statsAt } from './paths.js';

/** The kernel queues 16,384 events by default, and Node does not say when it has dropped some. */
const MOST_TRUSTED_EVENTS = 16_000;

/** A file's or a folder's type and permissions, as `lstat` gives them. Undefined where nothing is. */
export type Mode = number | undefined;

export interface ModeChange {
  path: GitPath;
  before: Mode;
  after: Mode;
}

export interface DiskChange extends ModeChange {
  /** The latest time at which it can have happened, by the disk's clock. */
  changedAt: number;
}

export interface DiskWatch {
  /** The first look gives all that is there. A `thorough` one also finds what the kernel did not announce. */
  look(thorough?: boolean): Promise<DiskChange[]>;
  close(): void;
}

interface Watching {
  root: string;
  /** The folder to watch, from `root`. */
  top: GitPath;
  isSkipped(path: GitPath, stats: Stats): boolean;
  signal?: AbortSignal;
}

type Seen = Pick<Stats, 'mode' | 'ino' | 'size' | 'ctimeMs'>;

interface Folder {
  entries: Map<GitPath, Seen>;
  /** A folder without one is read at every look. */
  watcher?: FSWatcher;
}

export function watchDisk({ root, top, isSkipped, signal }: Watching): DiskWatch {
  const folders = new Map<GitPath, Folder>();
  const mostWatchers = countSpareWatchers();
  let stale = new Set<GitPath>([top]);
  let events = 0;
  let watchers = 0;

  function unwatch(folder: Folder): void {
    if (folder.watcher) watchers -= 1;
    folder.watcher?.close();
    folder.watcher = undefined;
  }

  /** It is done before each reading, since the folder may have been replaced by another of the same name. */
  function watchAnew(path: GitPath, folder: Folder): void {
    const onEvent = (): void => {
      events += 1;
      stale.add(path);
    };
    const watcher =
      watchers < mostWatchers
        ? tolerateSystemErrors(() => watch(fileAt(root, path), { persistent: false }, onEvent).on('error', onEvent))
        : undefined;
    unwatch(folder);
    folder.watcher = watcher;
    if (watcher) watchers += 1;
    else stale.add(path);
  }

  function forget(path: GitPath, changedAt: number, found: DiskChange[]): void {
    const folder = folders.get(path);
    if (!folder) return;
    for (const [inside, { mode }] of folder.entries) {
      found.push({ path: inside, before: mode, after: undefined, changedAt });
      forget(inside, changedAt, found);
    }
    unwatch(folder);
    folders.delete(path);
  }

  /** `movedAt` is set below a folder that is new in its place, whose files keep their older times. */
  function* read(path: GitPath, found: DiskChange[], movedAt?: number): Pausable<void> {
    const folder = folders.get(path) ?? { entries: new Map<GitPath, Seen>() };
    folders.set(path, folder);
    watchAnew(path, folder);
    const names = tolerate(OUT_OF_REACH, () => readdirSync(fileAt(root, path), 'latin1'));
    if (!names) return;
    const listed = new Set(names.map((name) => posix.join(path, name) as GitPath));
    for (const inside of new Set([...folder.entries.keys(), ...listed])) {
      const old = folder.entries.get(inside);
      const stats = listed.has(inside) ? statsAt(root, inside) : undefined;
      if (!old && (!stats || isSkipped(inside, stats))) continue;
      const changedAt = Math.max((stats ?? statsAt(root, path))?.ctimeMs ?? 0, movedAt ?? 0);
      if (differs(old, stats)) found.push({ path: inside, before: old?.mode, after: stats?.mode, changedAt });
      if (stats)
        folder.entries.set(inside, { mode: stats.mode, ino: stats.ino, size: stats.size, ctimeMs: stats.ctimeMs });
      else folder.entries.delete(inside);
      if (!stats?.isDirectory()) forget(inside, changedAt, found);
      else if (movedAt !== undefined || old?.ino !== stats.ino || old.mode !== stats.mode) {
        yield* read(inside, found, hasLooked ? changedAt : 0);
      }
      yield;
    }
  }

  let hasLooked = false;
  function* readAll(paths: GitPath[]): Pausable<DiskChange[]> {
    const found: DiskChange[] = [];
    // A folder goes before those in it, which may be gone.
    for (const path of paths.sort((a, b) => Number(b === top) - Number(a === top) || a.length - b.length)) {
      if (path === top || folders.has(path)) yield* read(path, found);
    }
    hasLooked = true;
    return found;
  }

  return {
    async look(thorough = false): Promise<DiskChange[]> {
      // Between two turns, the event loop takes in all that the kernel has queued.
      await nextTurn();
      await nextTurn();
      const paths = new Set([...stale, ...(thorough || events > MOST_TRUSTED_EVENTS ? folders.keys() : [])]);
      stale = new Set();
      events = 0;
      return finishInSlices(readAll([...paths]), signal);
    },
    close(): void {
      for (const folder of folders.values()) unwatch(folder);
    },
  };
}

/** When a path last changed. One that is gone has left its mark on the nearest folder that is still there. */
export function changeTimeOf(root: string, path: GitPath): number {
  return statsAt(root, path)?.ctimeMs ?? (path === '.' ? 0 : changeTimeOf(root, posix.dirname(path) as GitPath));
}

export function isFolder(mode: Mode): boolean {
  return typeOf(mode) === 0o040000;
}

export function typeOf(mode: Mode): number {
  return (mode ?? 0) & 0o170000;
}

function differs(old: Seen | undefined, now: Seen | undefined): boolean {
  if (!old || !now || old.mode !== now.mode) return true;
  return !isFolder(now.mode) && (old.ino !== now.ino || old.size !== now.size || old.ctimeMs !== now.ctimeMs);
}

/** Only Linux announces a change before the write returns. Half of its watchers are left to the user's other programs. */
function countSpareWatchers(): number {
  return process.platform === 'linux' ? Number(readText('/proc/sys/fs/inotify/max_user_watches')) / 2 : 0;
}
