// Paths as git has them. A file's name is any bytes, and need not be text.
import { lstatSync, type Stats } from 'node:fs';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';

/** A path from the repository's root, with one character for each byte. People read it through `readablePath`. */
export type GitPath = string & { readonly brand: 'GitPath' };

export function toGitPath(text: string): GitPath {
  return Buffer.from(text).toString('latin1') as GitPath;
}

export function readablePath(path: GitPath): string {
  return Buffer.from(path, 'latin1').toString();
}

/** The fields of `-z` output that lists paths. */
export function pathsIn(output: Buffer): GitPath[] {
  return output.toString('latin1').split('\0').slice(0, -1) as GitPath[];
}

/** The path at the end of a line of `ls-tree` or `ls-files --stage`. */
export function pathOfListed(line: GitPath): GitPath {
  return line.slice(line.indexOf('\t') + 1) as GitPath;
}

/** The input for `-z --stdin`: paths, or lines that end in one. */
export function pathList(lines: string[]): Buffer {
  return Buffer.from(lines.map((line) => `${line}\0`).join(''), 'latin1');
}

/** Outermost first, and without the last slash. */
export function foldersAbove<Path extends string>(path: Path): Path[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index) as Path);
}

/** Where a path lies on the disk, under the folder that stands for the repository's root. */
export function fileAt(root: string, path: GitPath): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
}

/** A link is not followed. Undefined where nothing is there that this user can look at. */
export function statsAt(root: string, path: GitPath): Stats | undefined {
  return tolerate(OUT_OF_REACH, () => lstatSync(fileAt(root, path)));
}
