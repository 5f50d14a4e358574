import { posix } from 'node:path';
import { braceExpand, Minimatch, type MinimatchOptions } from 'minimatch';
import { UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { compileRegex } from './regex.js';

const MAX_LENGTH = 8192;
const MAX_ALTERNATIVES = 1000;
/** With this minimatch keeps a wildcard from `.` and `..`. No path here holds those, and the linear engine lacks it. */
const NO_TRAVERSAL = '(?!(?:^|/)\\.\\.?(?:$|/))';

/** Why a glob is too large to be used, if it is. */
export function whyTooLarge(glob: string): string | undefined {
  if (glob.length > MAX_LENGTH) return `is over the limit of ${MAX_LENGTH} characters`;
  const count = glob.includes('{') ? braceExpand(glob, { braceExpandMax: MAX_ALTERNATIVES + 1 }).length : 1;
  return count > MAX_ALTERNATIVES ? `has braces that stand for over ${MAX_ALTERNATIVES} globs` : undefined;
}

/** What a glob matches inside one of the folders below its start, as globs from that folder. `''` is the folder itself. */
export function globsInside(glob: string, subfolder: string): string[] {
  function inside(segments: string[], [name, ...deeper]: string[]): string[] {
    if (name === undefined) return [segments.join('/')];
    const [first, ...rest] = segments;
    if (first === undefined) return [];
    if (first === '**') return [...inside(segments, deeper), ...inside(rest, [name, ...deeper])];
    return compileGlob(first).match(name) ? inside(rest, deeper) : [];
  }
  const { globSet } = compileGlob(posix.normalize(glob.replace(/\/$/, '/**')));
  return [...new Set(globSet.flatMap((each) => inside(each.split('/'), subfolder.split('/'))))];
}

/** A user's glob, bounded in memory and in time. One that is too large is a `UsageError`. */
export function compileGlob(glob: string, options: MinimatchOptions = {}): Minimatch {
  const why = options.nobrace ? undefined : whyTooLarge(glob);
  if (why) throw new UsageError(`the glob "${oneLine(glob, 60)}" ${why}`);
  const matcher = new Minimatch(glob, { dot: true, nocomment: true, nonegate: true, ...options });
  for (const part of matcher.set.flat()) {
    // For the commonest shapes minimatch has put a plain function in place of the regex's own test.
    if (!(part instanceof RegExp) || Object.hasOwn(part, 'test')) continue;
    const source = part.source.replaceAll('\\/', '/').replaceAll(NO_TRAVERSAL, '');
    const flags = `${part.ignoreCase ? 'i' : ''}${part.unicode ? 'u' : ''}` as const;
    part.test = compileRegex(source, flags).test;
  }
  return matcher;
}
