import { lstatSync, readdirSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { escape as escapeGlob, unescape as unescapeGlob } from 'minimatch';
import { isVolatile } from '../core/generated.js';
import { ARTIFACTS_ROOT, SIGNAL_FILE } from '../core/layout.js';
import { matchOwnPaths } from '../core/own-paths.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { compileGlob } from '../system/glob.js';

export interface ProtectedFile {
  path: string;
  key: string;
  stats: Stats;
}

interface Visit {
  path: string;
  /** A folder above it matches. */
  isCovered: boolean;
  /** The pattern spells it out. Only such a link is followed, so the walk cannot circle. */
  isNamed: boolean;
}

/** Every file that a pattern covers. It gives undefined for all else that it looks at, so that a caller can pause. */
export function* walkProtected(
  project: string,
  pattern: string,
  ownPaths: string[],
): Generator<ProtectedFile | undefined> {
  const matcher = compileGlob(isAbsolute(pattern) ? pattern : `${asGlob(project)}/${pattern}`);
  const isOwn = matchOwnPaths([ARTIFACTS_ROOT, SIGNAL_FILE, ...ownPaths]);
  const starts = matcher.set.map((parts) => {
    const wildcardAt = parts.findIndex((part) => typeof part !== 'string');
    return parts.slice(0, wildcardAt < 0 ? undefined : wildcardAt).join('/') || '/';
  });
  // A path such as `app/[id]/page.test.ts` is meant as it is written, too.
  const literal = resolve(project, unescapeGlob(pattern));
  const pending: Visit[] = [...new Set([...starts, literal])].map((path) => ({
    path,
    isCovered: path === literal,
    isNamed: true,
  }));

  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    const { path, isCovered, isNamed } = visit;
    const stats = tolerate(OUT_OF_REACH, () => lstatSync(path));
    if (stats === undefined) continue;
    const matches = isCovered || matcher.match(path);
    yield matches && !stats.isDirectory() ? { path, key: keyOf(project, path), stats } : undefined;
    if (!stats.isDirectory() && !(isNamed && isFolder(path))) continue;
    if (!matches && !isNamed && !matcher.match(path, true)) continue;
    const isInOwn = isOwn(keyOf(project, path));
    for (const name of tolerate(OUT_OF_REACH, () => readdirSync(path)) ?? []) {
      const child = path === '/' ? join(path, name) : `${path}/${name}`;
      // Merely running the checks writes to these, so a wildcard does not enter them.
      const isPassedOver = name === '.git' || isVolatile(name) || (!isInOwn && isOwn(keyOf(project, child)));
      if (!isPassedOver) pending.push({ path: child, isCovered: matches, isNamed: false });
    }
  }
}

export function asGlob(path: string): string {
  return escapeGlob(path, { magicalBraces: true });
}

/** From the project's root, or absolute for a path outside it. */
export function keyOf(project: string, path: string): string {
  if (path.startsWith(`${project}/`) && !path.includes('/.')) return path.slice(project.length + 1);
  const inside = relative(project, path);
  return inside === '..' || inside.startsWith('../') ? path : inside;
}

export function isFolder(path: string): boolean {
  return tolerate(OUT_OF_REACH, () => statSync(path).isDirectory()) ?? false;
}
