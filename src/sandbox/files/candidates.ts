import { dirname } from 'node:path';
import type { PathPattern } from '../../policy/rules/rule.js';
import type { Places } from '../../shell/places.js';
import { isWithin } from '../../system/within.js';
import { findNamed, lastNames, type Search, searchFor } from './search.js';

/** A pattern may speak of a name anywhere on the disk. Outside the project, this much of it is searched. */
const NEARBY = { depth: 4, mostFolders: 1500 };

/** Inside, these are the sandbox's own. */
const REPLACED = ['/proc', '/dev'];

/**
 * The paths that the patterns may name, and the files of the workspace that have one of the `names`. A path without
 * wildcards is listed even if it is absent. `roots` are the workspace and the other checkouts that belong to it.
 */
export async function findCandidates(
  patterns: PathPattern[],
  names: string[],
  roots: string[],
  places: Places,
): Promise<string[]> {
  const searches = patterns
    .map((pattern) => searchFor(pattern, places))
    .filter(({ start }) => !REPLACED.some((folder) => isWithin(folder, start)));
  const plain = searches.filter(({ segments }) => segments.length === 0).map(({ start }) => start);
  const wild = searches.filter(({ segments }) => segments.length > 0);
  const isDeep = ({ segments }: Search): boolean => segments.includes('**');
  const inProject = wild.filter(
    (search) => isDeep(search) && (isWithin(search.start, places.project) || isWithin(places.project, search.start)),
  );
  const everywhere = wild.filter((search) => isDeep(search) && isWithin(search.start, places.home));
  const others = wild.filter((search) => !inProject.includes(search) && !everywhere.includes(search));

  const outermost = [...new Set(roots)].filter(
    (root) => !roots.some((other) => other !== root && isWithin(other, root)),
  );
  const found = await Promise.all([
    ...outermost.map((root) => findNamed(root, lastNames(inProject, names))),
    ...neighbourhoods(outermost, places).map(([folder, depth]) =>
      findNamed(folder, lastNames(everywhere), {
        ...NEARBY,
        depth,
        // Toolchains live in home's hidden folders, with certificates that they need.
        skips: (path, name) => name.startsWith('.') || roots.includes(path) || path.endsWith('/pkg/mod'),
      }),
    ),
    ...others.map((search) =>
      findNamed(search.start, lastNames([search]), isDeep(search) ? NEARBY : { depth: search.segments.length }),
    ),
  ]);
  return [...new Set([...plain, ...found.flat()])];
}

/** The home folder, and the projects beside this one where they lie elsewhere. */
function neighbourhoods(roots: string[], { home, state }: Places): [folder: string, depth: number][] {
  const isSearched = (folder: string): boolean =>
    !['/', '/tmp'].includes(folder) && !isWithin(home, folder) && !(state && isWithin(state, folder));
  const parents = [...new Set(roots.map(dirname))].filter(isSearched);
  return [
    ...(home === '/' ? [] : [[home, NEARBY.depth] as [string, number]]),
    ...parents.map((folder): [string, number] => [folder, 2]),
  ];
}
