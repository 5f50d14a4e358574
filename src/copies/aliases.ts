import { dirname, isAbsolute } from 'node:path';
import { homeFolder } from '../config/folders.js';
import type { Environment } from '../core/layout.js';
import { realPathOf } from '../system/look-at.js';
import { isWithin } from '../system/within.js';
import { listRedirectable, type Usage } from './copy.js';

/** The other paths under which the checks and the variables reach `original`, through a link. */
export function findAliases(original: string, { checks, env }: Usage): string[] {
  const texts = [...checks, ...listRedirectable(env).map(([, value]) => value)];
  const paths = new Set(texts.flatMap((text) => fullPathsIn(text, env)));
  const folders = new Set([...paths].filter((path) => !isWithin(original, path)).flatMap(withFoldersAbove));
  return [...folders].filter((folder) => realPathOf(folder) === original);
}

/** The words of a shell line, or of a list of paths, that start at the root or at the home folder. */
export function fullPathsIn(text: string, env: Environment): string[] {
  const words = [...text.split(/[\s"'=;:&|()]+/), ...text.split(':')];
  return words.map((word) => word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => homeFolder(env))).filter(isAbsolute);
}

function withFoldersAbove(path: string): string[] {
  const folder = path.replace(/\/+$/, '');
  // The root has several spellings, such as the `//` of a URL. Left empty, it would mean the current folder.
  return folder === '' ? [] : [folder, ...withFoldersAbove(dirname(path))];
}
