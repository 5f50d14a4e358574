import { posix } from 'node:path';
import { Minimatch } from 'minimatch';
import { childOf, isWithin, namedPath, realPath } from '../files.js';
import { type Places, tempFolderOf } from '../places.js';
import type { PathPattern } from './rule.js';

const ANCHORS: [RegExp, PathPattern['anchor']][] = [
  [/^(~|\$HOME|\$\{HOME\})(\/|$)/, 'home'],
  [/^\$(TMP(DIR)?|\{TMP(DIR)?\})(\/|$)/, 'temp'],
  [/^\//, 'root'],
];
const MAGIC = /[*?[{(\\]/;
const OPTIONS = { dot: true, nocomment: true, nonegate: true };

export function compilePath(text: string): PathPattern {
  const [prefix, anchor] = ANCHORS.find(([start]) => start.test(text)) ?? [/^/, 'project'];
  const glob = posix.normalize(text.replace(/(?<=.)\/$/, '/**').replace(prefix, ''));
  const segments = glob.split('/').filter((segment) => segment !== '.' && segment !== '');
  const magic = segments.findIndex((segment) => MAGIC.test(segment));
  const rest = magic < 0 ? '' : segments.slice(magic).join('/');
  const base = segments.slice(0, magic < 0 ? undefined : magic).join('/');
  const matchers: (Minimatch | undefined)[] = [];
  const matches = (relative: string, ignoreCase: boolean): boolean => {
    if (rest === '' || rest === '**') return rest === '**' || relative === '';
    const matcher = matchers[Number(ignoreCase)] ?? new Minimatch(rest, { ...OPTIONS, nocase: ignoreCase });
    matchers[Number(ignoreCase)] = matcher;
    // With the slash, `dir/**` matches the folder itself too.
    return matcher.match(rest.endsWith('/**') ? `${relative}/` : relative);
  };
  return { anchor, segments, base, matches };
}

/** The folder or file that all of a pattern's matches lie in. Where that is a symlink, both it and its target. */
function basesOf({ anchor, base }: PathPattern, places: Places, path: string): string[] {
  const { project, home, files } = places;
  const start = anchor === 'temp' ? tempFolderOf(places, path) : { project, home, root: '/' }[anchor];
  if (start === undefined) return [];
  if (base === '') return [start];
  // Most paths are in the project, and asking the disk about every folder of home would double their cost.
  if (anchor === 'home' && isWithin(project, path) && project !== home) return [childOf(start, base)];
  const named = namedPath(files, childOf(start, base));
  return typeof files.entry(named) === 'object' ? [named, realPath(files, named)] : [named];
}

/** A rule that refuses ignores letter case, as the disk of a Mac does. */
export function matchesPath(pattern: PathPattern, path: string, places: Places, refuses: boolean): boolean {
  return basesOf(pattern, places, path).some(
    (base) =>
      (refuses ? isWithin(base.toLowerCase(), path.toLowerCase()) : isWithin(base, path)) &&
      pattern.matches(path.slice(childOf(base, '').length), refuses),
  );
}

/** Whether something that the pattern names lies below a folder, or among what a glob from `find` stands for. */
export function isReachedBy(pattern: PathPattern, path: string, tree: boolean, places: Places): boolean {
  if (pattern.base === '' || !(tree || path.includes('/**/'))) return false;
  const [folder, name] = path.split('/**/');
  return basesOf(pattern, places, path).some(
    (base) =>
      isWithin(folder || '/', base) &&
      places.files.entry(base) !== undefined &&
      (name === undefined || matchesName(name, posix.basename(base))),
  );
}

function matchesName(glob: string, name: string): boolean {
  return glob === name || (glob.split('*').length < 8 && glob.length < 256 && new Minimatch(glob, OPTIONS).match(name));
}

/** Every path that `inner` matches, `outer` plainly matches too. */
export function isPathSubset(inner: PathPattern, outer: PathPattern): boolean {
  if (inner.anchor === outer.anchor) return covers(outer.segments, inner.segments);
  return outer.anchor === 'root' && outer.segments[0] === '**' && covers(outer.segments, ['**', ...inner.segments]);
}

function covers(outer: string[], inner: string[]): boolean {
  const [wide, ...outerRest] = outer;
  const [narrow, ...innerRest] = inner;
  if (wide === '**') return covers(outerRest, inner) || (narrow !== undefined && covers(outer, innerRest));
  if (wide === undefined || narrow === undefined) return wide === narrow;
  return narrow !== '**' && matchesName(wide, narrow) && covers(outerRest, innerRest);
}
