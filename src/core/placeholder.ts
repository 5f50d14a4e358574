const PLACES = /^(\.[^/]+|\.claude\/[^/]+)$/;

interface FileStats {
  isFile(): boolean;
  size: number;
  mode: number;
}

/**
 * While a command runs in Claude Code's own sandbox, each file that it must not create exists, empty and read-only.
 * `path` is relative to the workspace. `stat` is called only for a path where such a file can be.
 */
export function looksLikePlaceholder(path: string, stat: () => FileStats | undefined): boolean {
  const file = PLACES.test(path) ? stat() : undefined;
  return file?.isFile() === true && file.size === 0 && (file.mode & 0o222) === 0;
}
