// Tests often import build output, which shows a change to the source only after a build.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readText } from '../system/read-text.js';
import { isWithin } from '../system/within.js';
import { toGitPath } from '../workspace/paths.js';
import { appendLine } from './break-sources.js';
import { listOthers } from './ignored.js';
import { walk } from './walk.js';

const BUILD_OUTPUT = /^(dist|build|lib|out|esm|cjs)$/;

/** Matches what marked output prints when it is loaded. */
export const OLD_OUTPUT_SIGN = /Chaperone finds old output in <([^\s<>]+)>/g;

export interface MarkedOutput {
  folder: string;
  /** What `OLD_OUTPUT_SIGN` gives for it. */
  sign: string;
  /** An incremental build writes only some of the files again. */
  wasRebuilt(): boolean;
}

/** The ignored folders that a JavaScript package builds, from the root. */
export async function listBuildOutput(root: string, signal?: AbortSignal): Promise<string[]> {
  const ignored = await listOthers({ cwd: root, signal }, '--ignored');
  return ignored.filter((path) => BUILD_OUTPUT.test(basename(path)) && existsSync(join(root, path, '../package.json')));
}

/** Makes the output of the packages that hold these sources fail with a sign of its own. */
export async function markOutput(root: string, sources: string[], signal?: AbortSignal): Promise<MarkedOutput[]> {
  const folders = await listBuildOutput(root, signal);
  return folders
    .filter((folder) => sources.some((source) => isWithin(join('/', folder, '..'), `/${source}`)))
    .map((folder) => {
      const sign = encodeURIComponent(folder).replaceAll("'", '%27');
      const line = `throw new Error('Chaperone finds old output in <${sign}>');`;
      const scripts = [...walk(root, [folder])].map(({ path }) => path).filter((path) => /\.[cm]?js$/.test(path));
      const marked = scripts.filter((path) => appendLine(root, toGitPath(path), line));
      return { folder, sign, wasRebuilt: () => marked.some((path) => !readText(join(root, path)).includes(line)) };
    });
}
