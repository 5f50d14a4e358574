import { appendFileSync } from 'node:fs';
import { extname, join, relative } from 'node:path';
import { NOT_WRITABLE, tolerate } from '../system/expected-errors.js';
import { isWithin } from '../system/within.js';
import { isHarness } from '../verify/harness/files.js';
import { findScripts } from '../verify/scripts.js';
import { git } from '../workspace/git.js';
import { fileAt, type GitPath, pathsIn, readablePath, toGitPath } from '../workspace/paths.js';
import { statsOfFile } from '../workspace/store/from-disk.js';
import type { Copy } from './copy.js';
import { walk } from './walk.js';

const WHY = 'Chaperone broke this copy to see whether the checks notice';

/** A script fails only when it is loaded, so a linter that merely reads it does not answer for the tests. */
const BREAKS: Record<string, string> = {
  'js mjs cjs jsx ts mts cts tsx': `throw new Error('${WHY}');`,
  py: `raise RuntimeError("${WHY}")`,
  rb: `raise "${WHY}"`,
  'go rs java kt scala cs fs swift c cc cpp cxx m zig dart ex erl hs php lua pm': `) ${WHY}`,
};
const BREAK_BY_EXTENSION = new Map(
  Object.entries(BREAKS).flatMap(([extensions, text]) => extensions.split(' ').map((each) => [`.${each}`, text])),
);

/** These run from the copy even where the tests import the code from elsewhere. */
const TOOLING =
  /(^|\/)(\.|(scripts?|tools?|bin)\/|(setup|manage|tasks|runtests)\.py$|build\.\w+$)|[.-]config\.|\.d\.\w+$/;

/** Matches what old build output prints when it is loaded, and gives its folder as a URL would spell it. */
export const OLD_OUTPUT_SIGN = /Chaperone finds old output in <([^\s<>]+)>/;

/**
 * Makes every source file of a copy fail, and leaves the tests alone. The `built` folders of those sources fail too, with
 * a sign of their own, unless a check builds them anew. False if the copy has no source file.
 */
export async function breakSources(
  { root, workspace }: Copy,
  built: string[],
  checks: string[],
  signal?: AbortSignal,
): Promise<boolean> {
  const scripts = checks.flatMap((check) => findScripts(check, workspace)).map((script) => relative(root, script));
  const listing = await git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root, signal });
  const sources = pathsIn(listing).filter((path) => isSource(path) && !scripts.includes(readablePath(path)));
  const broken = sources
    .filter((path) => append(root, path, BREAK_BY_EXTENSION.get(extname(path)) ?? ''))
    .map(readablePath);
  for (const folder of built.filter((path) => broken.some((source) => isWithin(join('/', path, '..'), `/${source}`)))) {
    const text = `throw new Error('Chaperone finds old output in <${encodeURIComponent(folder).replaceAll("'", '%27')}>');`;
    for (const { path } of walk(root, [folder])) if (/\.[cm]?js$/.test(path)) append(root, toGitPath(path), text);
  }
  return broken.length > 0;
}

export function isCode(path: string): boolean {
  return BREAK_BY_EXTENSION.has(extname(path));
}

function isSource(path: string): boolean {
  return isCode(path) && !isHarness(path) && !TOOLING.test(path);
}

/** False where no file of the copy's own is at the path. */
function append(root: string, path: GitPath, text: string): boolean {
  function write(): boolean {
    appendFileSync(fileAt(root, path), `\n${text}\n`);
    return true;
  }
  return statsOfFile(root, path)?.isFile() === true && tolerate(NOT_WRITABLE, write) === true;
}
