import { copyFileSync, existsSync, lstatSync, rmSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import type { Environment } from '../core/layout.js';
import { ifExists, OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { foldersAbove } from '../workspace/paths.js';
import type { WrittenFile } from './written.js';

const PYTHON_PROJECT = ['pyproject.toml', 'setup.py', 'setup.cfg'];

/** Points a check, or the value of a variable, at the copy where it names the project by its absolute path. */
export function redirect(text: string, project: string, copy: string): string {
  const [first = '', ...others] = text.split(project);
  return first + others.map((rest) => (/^[\w.-]/.test(rest) ? project : copy) + rest).join('');
}

/** An editable install of a Python project points at the real folder. PYTHONPATH comes before it. */
export function environmentIn(copy: string, project: string, env: Environment): Environment {
  const redirected = ['PATH', 'PWD', 'PYTHONPATH', 'NODE_PATH', 'VIRTUAL_ENV'].flatMap((name) =>
    env[name] === undefined ? [] : [[name, redirect(env[name], project, copy)]],
  );
  const own: Environment = { ...env, ...Object.fromEntries(redirected) };
  if (!PYTHON_PROJECT.some((name) => existsSync(join(copy, name)))) return own;
  const sources = existsSync(join(copy, 'src')) ? join(copy, 'src') : copy;
  return { ...own, PYTHONPATH: [sources, own.PYTHONPATH].filter(Boolean).join(delimiter) };
}

/** Puts the ignored files that the agent wrote back as they were. */
export function takeBack(copy: string, files: WrittenFile[]): void {
  for (const { path, original } of files) {
    if (leadsThroughLink(copy, path)) continue;
    rmSync(join(copy, path), { recursive: true, force: true });
    if (original !== null) ifExists(() => copyFileSync(original, join(copy, path)));
  }
}

/** Lays a folder's files over the copy. A link in their way is replaced, since it may lead out of the copy. */
export async function layOver(copy: string, folder: string): Promise<void> {
  function clearLink(_source: string, target: string): boolean {
    if (isLink(target)) rmSync(target);
    return true;
  }
  await cp(folder, copy, { recursive: true, force: true, dereference: true, filter: clearLink });
}

function leadsThroughLink(copy: string, path: string): boolean {
  return foldersAbove(path).some((folder) => isLink(join(copy, folder)));
}

function isLink(path: string): boolean {
  return tolerate(OUT_OF_REACH, () => lstatSync(path).isSymbolicLink()) ?? false;
}
