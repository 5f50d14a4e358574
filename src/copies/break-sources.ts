import { appendFileSync } from 'node:fs';
import { extname, relative } from 'node:path';
import { NOT_WRITABLE, tolerate } from '../system/expected-errors.js';
import { isHarness } from '../verify/harness/files.js';
import { findScripts } from '../verify/scripts.js';
import { git } from '../workspace/git.js';
import { fileAt, type GitPath, pathsIn, readablePath } from '../workspace/paths.js';
import { statsOfFile } from '../workspace/store/from-disk.js';
import type { Copy } from './copy.js';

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

/** Makes every source file of a copy fail, and leaves the tests alone. Gives those files, from the root. */
export async function breakSources(
  { root, workspace }: Copy,
  checks: string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const scripts = checks.flatMap((check) => findScripts(check, workspace)).map((script) => relative(root, script));
  const listing = await git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root, signal });
  return pathsIn(listing)
    .filter((path) => isSource(path) && !scripts.includes(readablePath(path)))
    .filter((path) => appendLine(root, path, BREAK_BY_EXTENSION.get(extname(path)) ?? ''))
    .map(readablePath);
}

export function isCode(path: string): boolean {
  return BREAK_BY_EXTENSION.has(extname(path));
}

export function isSource(path: string): boolean {
  return isCode(path) && !isHarness(path) && !TOOLING.test(path);
}

/** False where no file of the copy's own is at the path. */
export function appendLine(root: string, path: GitPath, text: string): boolean {
  function write(): boolean {
    appendFileSync(fileAt(root, path), `\n${text}\n`);
    return true;
  }
  return statsOfFile(root, path)?.isFile() === true && tolerate(NOT_WRITABLE, write) === true;
}
