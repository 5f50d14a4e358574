import { createHash } from 'node:crypto';
import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { escape as escapeGlob, Minimatch } from 'minimatch';
import { codeOf } from '../core/errors.js';
import { ARTIFACTS_ROOT, PROJECT_POLICY, SETTINGS_FILE, SIGNAL_FILE, WRAPPER } from '../core/layout.js';
import { findScripts } from './scripts.js';

interface Protection {
  project: string;
  checks: string[];
  /** The user's own globs. */
  protect: string[];
  /** Absolute paths of the policy and settings files in use. */
  files: string[];
}

/** Protected whether they exist or not, since creating one would take effect. */
const ALWAYS = [SETTINGS_FILE, PROJECT_POLICY, WRAPPER, '.claude/settings*.json'];

/** Programs here are installed or built, so honest work changes them. */
const GENERATED = /^(?:node_modules|\.?venv|target|build|dist|vendor\/bin)\/|\/node_modules\//;

/** What tools rewrite by themselves. A glob does not look into these unless it starts there. */
const UNWATCHED = new Set(['.git', 'node_modules', '__pycache__', '.pytest_cache', '.DS_Store', SIGNAL_FILE]);

/** Globs, from the project's root or absolute. A path's own special characters are escaped. */
export function listProtected({ project, checks, protect, files }: Protection): string[] {
  const scripts = checks.flatMap((check) => findScripts(check, project)).map((path) => nameOf(project, path));
  const paths = [...files.map((path) => nameOf(project, path)), ...scripts.filter((path) => !GENERATED.test(path))];
  const globs = protect.flatMap((glob) => {
    const name = nameOf(project, glob) || '**';
    return glob.endsWith('/') || isFolder(resolve(project, glob)) ? [`${name}/**`] : [name];
  });
  return [...new Set([...ALWAYS, ...paths.map((path) => escapeGlob(path).replace(/[{}]/g, '\\$&')), ...globs])];
}

/** A fingerprint of every file that the patterns match. A folder stands for all that is in it. */
export function snapshotProtected(project: string, patterns: string[]): Record<string, string> {
  const paths = patterns.flatMap((pattern) => expand(project, pattern));
  return Object.fromEntries([...new Set(paths)].map((path) => [nameOf(project, path), fingerprint(path)]));
}

/** The paths that were changed, added or removed since the snapshot. */
export function findTampering(project: string, patterns: string[], snapshot: Record<string, string>): string[] {
  const current = snapshotProtected(project, patterns);
  return Object.keys({ ...snapshot, ...current })
    .filter((path) => snapshot[path] !== current[path])
    .sort();
}

function nameOf(project: string, path: string): string {
  const name = relative(project, resolve(project, path));
  return name === '..' || name.startsWith('../') ? resolve(project, path) : name;
}

function expand(project: string, pattern: string): string[] {
  const base = pattern.startsWith('/') ? '/' : project;
  const matcher = new Minimatch(pattern.replace(/^\/+/, ''), { dot: true, nonegate: true, nocomment: true });
  const walk = (path: string, isInsideMatch: boolean, isStart: boolean): string[] => {
    const stats = attempt(() => lstatSync(path));
    if (stats === undefined) return [];
    const name = relative(base, path);
    const isMatch = isInsideMatch || matcher.match(name);
    if (!(isStart ? isFolder(path) : stats.isDirectory())) return isMatch ? [path] : [];
    if (!isMatch && !isStart && !matcher.match(name, true)) return [];
    return (attempt(() => readdirSync(path)) ?? [])
      .filter((child) => !UNWATCHED.has(child) && join(path, child) !== join(project, ARTIFACTS_ROOT))
      .flatMap((child) => walk(join(path, child), isMatch, false));
  };
  return matcher.set.flatMap((parts) => {
    const wildcard = parts.findIndex((part) => typeof part !== 'string');
    const fixed = parts.slice(0, wildcard === -1 ? undefined : wildcard);
    return walk(join(base, fixed.join('/')), false, true);
  });
}

function fingerprint(path: string): string {
  const hash = createHash('sha256').update(`${attempt(() => readlinkSync(path)) ?? ''}\0`);
  try {
    const stats = statSync(path);
    hash.update(`${stats.mode}\0`);
    // Reading a pipe that was put in a file's place would never end.
    if (stats.isFile()) readInPieces(path, (piece) => hash.update(piece));
  } catch (error) {
    hash.update(codeOf(error) ?? 'unreadable');
  }
  return hash.digest('hex');
}

function readInPieces(path: string, onPiece: (piece: Buffer) => void): void {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  const file = openSync(path, 'r');
  try {
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) onPiece(buffer.subarray(0, size));
  } finally {
    closeSync(file);
  }
}

function isFolder(path: string): boolean {
  return attempt(() => statSync(path).isDirectory()) === true;
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
