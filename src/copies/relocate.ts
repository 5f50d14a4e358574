// Points the links and the files of a copy at the copy, where they name the original.

import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, readlinkSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { NOT_WRITABLE, OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { realPathOf } from '../system/look-at.js';
import { readBytes } from '../system/read-text.js';
import { isWithin } from '../system/within.js';
import { type Copy, isDistinct, type Move, movesOf, redirector } from './copy.js';
import { type Found, walk } from './walk.js';

const LARGEST_REWRITTEN = 1024 * 1024;
/** Older kernels read no more of a script's first line. */
const LONGEST_FIRST_LINE = 127;

/** Where installers write the project's path. The packages themselves are too many to read. */
const WRITTEN_BY_INSTALLER = [
  /\/\.bin\/[^/]+$|(^|\/)node_modules\/\.[^/]+$|(^|\/)\.bundle\/config$/,
  /\/pyvenv\.cfg$|\/direct_url\.json$|\/site-packages\/[^/]*(\.pth|\.egg-link|editable[^/]*\.py)$/,
];
const PLUG_AND_PLAY = /(^|\/)\.pnp\.(cjs|data\.json)$/;

/** A link into the original then leads into the copy, and any other still leads where it did. */
export function relocateLinks(copy: Copy, paths: string[]): void {
  for (const { path, isLink } of walk(copy.root, paths)) if (isLink) relocateLink(join(copy.root, path), movesOf(copy));
}

/** Relocates the links too. Of the files outside installed packages, only those that git ignores are rewritten. */
export function relocate(copy: Copy, paths: string[], isIgnored: (path: string) => boolean): void {
  const moves = movesOf(copy);
  const urls = moves.map(({ from, to }) => ({ from: pathToFileURL(from).href, to: pathToFileURL(to).href }));
  const redirect = redirector([...moves, ...urls]);

  function mayNameOriginal({ path, isInstalled }: Found): boolean {
    if (!isInstalled) return isDistinct(copy.original) && isIgnored(path);
    const isScript = dirname(path).endsWith('/bin') && existsSync(join(copy.root, path, '../../pyvenv.cfg'));
    return isScript || WRITTEN_BY_INSTALLER.some((place) => place.test(path));
  }

  for (const found of walk(copy.root, paths)) {
    const file = join(copy.root, found.path);
    if (found.isLink) relocateLink(file, moves);
    else if (PLUG_AND_PLAY.test(found.path) && isIgnored(found.path)) {
      rewrite(file, Infinity, (text) => relocatePackages(text, dirname(found.path), copy));
    } else if (mayNameOriginal(found)) rewrite(file, LARGEST_REWRITTEN, (text) => keepRunnable(text, redirect(text)));
  }
}

function relocateLink(link: string, moves: Move[]): void {
  const text = tolerate(OUT_OF_REACH, () => readlinkSync(link));
  const own = moves.findLast(({ to }) => isWithin(to, link));
  if (text === undefined || !own) return;
  if (!isAbsolute(text) && isWithin(own.to, resolve(dirname(link), text)) && moves.length === 1) return;
  const original = resolve(own.from, relative(own.to, dirname(link)), text);
  const inCopy = [original, realPathOf(original)].flatMap((path) => {
    const move = path === undefined ? undefined : moves.findLast(({ from }) => isWithin(from, path));
    return path !== undefined && move ? [join(move.to, relative(move.from, path))] : [];
  })[0];
  const wanted = inCopy === undefined ? original : relative(dirname(link), inCopy) || '.';
  if (wanted === text) return;
  tolerate(NOT_WRITABLE, () => {
    rmSync(link);
    symlinkSync(wanted, link);
  });
}

/** The file keeps its time, by which build tools tell what is out of date. */
function rewrite(file: string, largest: number, change: (text: string) => string): void {
  const stats = tolerate(OUT_OF_REACH, () => lstatSync(file));
  if (!stats || stats.size > largest) return;
  const bytes = readBytes(file);
  if (bytes.includes(0) || !isUtf8(bytes)) return;
  const text = bytes.toString();
  const changed = change(text);
  if (changed === text) return;
  tolerate(NOT_WRITABLE, () => {
    rmSync(file);
    writeFileSync(file, changed, { mode: stats.mode });
    utimesSync(file, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  });
}

/** A first line cannot name a Python whose path is long or has a space. These lines read as shell and as Python. */
function keepRunnable(before: string, after: string): string {
  const [line = '', python] = /^#!(\/.*\/python[\d.]*)$/m.exec(after) ?? [];
  const isUnusable = python !== undefined && (line.length > LONGEST_FIRST_LINE || /\s/.test(python));
  if (before === after || !isUnusable || !after.startsWith(line)) return after;
  return `#!/bin/sh\n'''exec' "${python.replace(/["$`\\]/g, '\\$&')}" "$0" "$@"\n' '''${after.slice(line.length)}`;
}

/**
 * Yarn's map of packages reaches its global cache by relative paths. A virtual path has the number of steps up from
 * `.yarn` in place of `..`.
 */
function relocatePackages(text: string, folder: string, { original, root }: Copy): string {
  const location = /("packageLocation": ")(\.\/\.yarn\/__virtual__\/[^/"]+\/)?([^"]*)"/g;
  return text.replace(location, (whole, key: string, virtual: string | undefined, path: string) => {
    const start = join(folder, virtual ? '.yarn' : '');
    const plain = virtual ? path.replace(/^\d+\//, (steps) => '../'.repeat(Number.parseInt(steps, 10))) : path;
    const target = resolve(original, start, plain);
    if (isWithin(original, target)) return whole;
    const moved = `${relative(join(root, start), target)}/`;
    return `${key}${virtual ? virtual + moved.replace(/^(\.\.\/)*/, (ups) => `${ups.length / 3}/`) : moved}"`;
  });
}
