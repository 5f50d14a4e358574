import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { braceExpand } from 'minimatch';
import { kindOfName } from '../../core/generated.js';
import type { PathPattern } from '../../policy/rules/rule.js';
import { childOf } from '../../shell/files.js';
import type { Places } from '../../shell/places.js';
import { entriesOf } from '../../system/look-at.js';

/** What is installed holds certificates and test keys that its programs need, and is most of a project's files. */
const isInstalled = (name: string): boolean =>
  name === '.git' || name === '__pycache__' || kindOfName(name) === 'packages';

const FOLDERS_PER_TURN = 50;

interface Walk {
  depth?: number;
  mostFolders?: number;
  skips?(path: string, name: string): boolean;
}

/** The paths below a folder whose names fit, the nearest first. Links are not followed. */
export async function findNamed(root: string, names: RegExp, walk: Walk = {}): Promise<string[]> {
  const { depth = Number.POSITIVE_INFINITY, mostFolders = Number.POSITIVE_INFINITY, skips } = walk;
  const found: string[] = [];
  const folders = [{ path: root, level: 1 }];
  for (const [index, { path, level }] of folders.entries()) {
    if (index >= mostFolders) break;
    if (index % FOLDERS_PER_TURN === FOLDERS_PER_TURN - 1) await nextTurn();
    for (const entry of entriesOf(path)) {
      const { name } = entry;
      if (names.test(name)) found.push(childOf(path, name));
      if (level < depth && entry.isDirectory() && !isInstalled(name) && !skips?.(childOf(path, name), name)) {
        folders.push({ path: childOf(path, name), level: level + 1 });
      }
    }
  }
  return found;
}

/** A pattern, as a search: where it starts, and what is left to match below that. */
export interface Search {
  start: string;
  segments: string[];
}

export function searchFor({ anchor, base, segments }: PathPattern, { project, home, temps }: Places): Search {
  const root = { project, home, temp: temps[0], root: '/' }[anchor];
  const rest = segments.slice(base === '' ? 0 : base.split('/').length);
  // A folder stands for all that is in it.
  return { start: join(root, base), segments: rest.at(-1) === '**' ? rest.slice(0, -1) : rest };
}

/** Fits every name that one of the searches can end in. It is a quick sieve: the patterns themselves decide. */
export function lastNames(searches: Search[], more: string[] = []): RegExp {
  const globs = searches.flatMap(({ segments }) => braceExpand(segments.at(-1) ?? ''));
  const sources = [...new Set([...globs, ...more])].map((glob) => {
    const [first = '', ...rest] = glob.split(/[*?[\](){}|+@!\\]/).map((text) => text.replace(/[$^.]/g, '\\$&'));
    return rest.length === 0 ? first : `${first}.*${rest.at(-1)}`;
  });
  return new RegExp(`^(?:${sources.join('|')})$`, 'is');
}
