import { dirname, join } from 'node:path';

/** What a command finds at a path, and below it. Of two specs at one path, the later wins. */
export type MountSpec =
  | {
      path: string;
      access: 'write' | 'read';
      /** Where it is outside, if that is elsewhere. */
      source?: string;
      /** For a read-only folder: the only entries of it that are shown. */
      entries?: { path: string; linksTo: string | undefined }[];
    }
  /** `source` shows the folder's own content, and keeps what commands write apart from it. Only they see it. */
  | { path: string; access: 'layer'; source: string }
  /** Whatever is there when a command starts is covered. `standIn` is a file that is shown instead. */
  | { path: string; access: 'none'; standIn?: string };

/** Arguments of bubblewrap. */
export interface Mount {
  args: string[];
  /** Looked at for each command, since bubblewrap would create what is absent. */
  onlyIf?: { path: string; is: 'folder' | 'file' };
}

/** The whole machine is read-only, and the specs are laid over it. All paths must be real. */
export function mountsFor(given: MountSpec[], emptyFile: string): Mount[] {
  const byPath = new Map<string, MountSpec>();
  const pins = new Set<string>();
  const mounts: Mount[] = [];
  const seals: Mount[] = [];
  const specs = [...new Map(given.map((spec) => [spec.path, spec])).values()].sort(byDepth);

  for (const spec of specs) {
    const around = ancestorsOf(spec.path)
      .map((path) => byPath.get(path))
      .find(Boolean);
    if (spec.access === 'none' && around?.access === 'none') continue;
    byPath.set(spec.path, spec);
    const outside = (path: string): string =>
      around && around.access !== 'layer' && 'source' in around && around.source
        ? join(around.source, path.slice(around.path.length))
        : path;
    if (around?.access === 'write') {
      for (const folder of ancestorsOf(spec.path)) if (folder.length > around.path.length) pins.add(outside(folder));
    }
    if (spec.access === 'none') {
      const path = outside(spec.path);
      mounts.push(
        { args: ['--tmpfs', spec.path], onlyIf: { path, is: 'folder' } },
        { args: ['--ro-bind', spec.standIn ?? emptyFile, spec.path], onlyIf: { path, is: 'file' } },
      );
      seals.push({ args: ['--remount-ro', spec.path], onlyIf: { path, is: 'folder' } });
    } else if (spec.access === 'layer') {
      mounts.push({ args: ['--bind', spec.source, spec.path] });
    } else if (spec.entries) {
      // A link is made anew, since mounting it would show its target without the covers that lie on that.
      const entries = spec.entries.flatMap(({ path, linksTo }) =>
        linksTo === undefined ? ['--ro-bind-try', path, path] : ['--symlink', linksTo, path],
      );
      mounts.push({ args: ['--tmpfs', spec.path, ...entries] });
      seals.push({ args: ['--remount-ro', spec.path] });
    } else {
      mounts.push({
        args: [spec.access === 'write' ? '--bind-try' : '--ro-bind-try', spec.source ?? spec.path, spec.path],
      });
    }
  }
  return [
    { args: ['--ro-bind', '/', '/'] },
    ...pinFolders([...pins]),
    { args: ['--dev', '/dev'] },
    ...mounts,
    ...seals,
  ];
}

/**
 * A folder above a guarded file could be renamed with the file in it, but the kernel refuses to rename a mount point.
 * These mounts come first and end up covered, so files can still be moved in and out of the folders.
 */
function pinFolders(folders: string[]): Mount[] {
  const deepestFirst = folders.sort((a, b) => b.length - a.length);
  return deepestFirst.map((path) => ({ args: ['--tmpfs', path], onlyIf: { path, is: 'folder' } }));
}

function byDepth(a: MountSpec, b: MountSpec): number {
  return a.path.length - b.path.length;
}

/** The nearest first. */
function ancestorsOf(path: string): string[] {
  return path === '/' ? [] : [dirname(path), ...ancestorsOf(dirname(path))];
}
