import { posix } from 'node:path';
import { childOf, namedPath, realPath } from '../../shell/files.js';
import { type Places, tempFolderOf } from '../../shell/places.js';
import { compileGlob } from '../../system/glob.js';
import { isWithin } from '../../system/within.js';
import type { PathPattern } from './rule.js';

const ANCHORS: [RegExp, PathPattern['anchor']][] = [
  [/^(~|\$HOME|\$\{HOME\})(\/|$)/, 'home'],
  [/^\$(TMP(DIR)?|\{TMP(DIR)?\})(\/|$)/, 'temp'],
  [/^\//, 'root'],
];
const MAGIC = /[*?[{(\\]/;

type Matcher = (relative: string) => boolean;

/** A line may name thousands of paths, and each is tried against the same few folders. */
const resolvedBases = new WeakMap<Places, Map<string, string[]>>();

export function compilePath(text: string): PathPattern {
  const [prefix, anchor] = ANCHORS.find(([start]) => start.test(text)) ?? [/^/, 'project'];
  const glob = posix.normalize(text.replace(/(?<=.)\/$/, '/**').replace(prefix, ''));
  const segments = glob.split('/').filter((segment) => segment !== '.' && segment !== '');
  const magic = segments.findIndex((segment) => MAGIC.test(segment));
  const rest = magic < 0 ? '' : segments.slice(magic).join('/');
  const base = segments.slice(0, magic < 0 ? undefined : magic).join('/');
  const matchers: (Matcher | undefined)[] = [];
  const matches = (relative: string, ignoreCase: boolean): boolean => {
    const matcher = matchers[Number(ignoreCase)] ?? matcherOf(ignoreCase ? rest.normalize() : rest, ignoreCase);
    matchers[Number(ignoreCase)] = matcher;
    return matcher(relative);
  };
  return { anchor, segments, base, matches };
}

function matcherOf(glob: string, nocase: boolean): Matcher {
  if (glob === '' || glob === '**') return (relative) => glob === '**' || relative === '';
  // Most globs seek one name at any depth, which is many times faster to test name by name.
  const [, name, below] = /^\*\*\/([^/]+)(\/\*\*)?$/.exec(glob) ?? [];
  if (name && !name.includes('**')) {
    const one = compileGlob(name, { nocase });
    if (below) return (relative) => relative.split('/').some((each) => one.match(each));
    return (relative) => one.match(relative.slice(relative.lastIndexOf('/') + 1));
  }
  const matcher = compileGlob(glob, { nocase });
  // With the slash, `dir/**` matches the folder itself too.
  return (relative) => matcher.match(glob.endsWith('/**') ? `${relative}/` : relative);
}

/** The folder or file that all of a pattern's matches lie in. Where that is a symlink, both it and its target. */
function basesOf({ anchor, base }: PathPattern, places: Places, path: string): string[] {
  const { project, home } = places;
  const start = anchor === 'temp' ? tempFolderOf(places, path) : { project, home, root: '/' }[anchor];
  if (start === undefined) return [];
  if (base === '') return [start];
  // Most paths are in the project, and asking the disk about every folder of home would double their cost.
  if (anchor === 'home' && isWithin(project, path) && project !== home) return [childOf(start, base)];
  return resolveBase(places, childOf(start, base));
}

function resolveBase(places: Places, absolute: string): string[] {
  const { files } = places;
  const known = resolvedBases.get(places) ?? new Map<string, string[]>();
  resolvedBases.set(places, known);
  let bases = known.get(absolute);
  if (bases === undefined) {
    const named = namedPath(files, absolute);
    bases = typeof files.entry(named) === 'object' ? [named, realPath(files, named)] : [named];
    known.set(absolute, bases);
  }
  return bases;
}

/** A rule that refuses ignores letter case, and whether `ä` is one character or two, as the disk of a Mac does. */
export function matchesPath(pattern: PathPattern, path: string, places: Places, refuses: boolean): boolean {
  const file = refuses ? path.normalize() : path;
  return basesOf(pattern, places, path).some((found) => {
    const base = refuses ? found.normalize() : found;
    return (
      (refuses ? isWithin(base.toLowerCase(), file.toLowerCase()) : isWithin(base, file)) &&
      pattern.matches(file.slice(childOf(base, '').length), refuses)
    );
  });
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
  return glob === name || (glob.length < 256 && compileGlob(glob).match(name));
}

/** Every path that `inner` matches, `outer` plainly matches too. */
export function isPathSubset(inner: PathPattern, outer: PathPattern): boolean {
  if (inner.anchor === outer.anchor) return covers(outer.segments, inner.segments);
  return outer.anchor === 'root' && outer.segments[0] === '**' && covers(outer.segments, ['**', ...inner.segments]);
}

function covers(outer: string[], inner: string[]): boolean {
  // The numbers of inner segments that the outer ones so far can stand for, smallest first.
  let covered = [0];
  for (const wide of outer) {
    const [least = Number.POSITIVE_INFINITY] = covered;
    const fits = (at: number): boolean => at < inner.length && inner[at] !== '**' && matchesName(wide, inner[at] ?? '');
    covered =
      wide === '**'
        ? [...inner.keys(), inner.length].filter((at) => at >= least)
        : covered.filter(fits).map((at) => at + 1);
  }
  return covered.includes(inner.length);
}
