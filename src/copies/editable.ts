// An editable install of a Python package is a file in site-packages that names the folder of the source.

import { dirname, join, resolve } from 'node:path';
import { entriesOf } from '../system/look-at.js';
import { readText } from '../system/read-text.js';

export interface Editable {
  file: string;
  /** The folder from which Python imports because of that file. */
  folder: string;
}

export function sitePackagesOf(venv: string): string[] {
  return entriesOf(join(venv, 'lib')).map(({ name }) => join(venv, 'lib', name, 'site-packages'));
}

export function listEditables(sitePackages: string): Editable[] {
  return entriesOf(sitePackages).flatMap(({ name }) => {
    const file = join(sitePackages, name);
    return foldersNamedBy(file).map((folder) => ({ file, folder: resolve(sitePackages, folder) }));
  });
}

function foldersNamedBy(file: string): string[] {
  if (/\.(pth|egg-link)$/.test(file)) {
    return readText(file)
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => /^(\/|\.\.\/)/.test(line));
  }
  if (!/editable[^/]*\.py$/.test(file)) return [];
  // A finder names each package, or its first file, and not the folder that holds it.
  const packages = [...readText(file).matchAll(/['"](\/[^'"\n]+?)(?:\/__init__\.py)?['"]/g)];
  return [...new Set(packages.map(([, path = '']) => dirname(path)))];
}
