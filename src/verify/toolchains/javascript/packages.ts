// The package at a project's root, and those of its workspace.

import { posix } from 'node:path';
import { parseDocument } from 'yaml';
import { messageOf, UsageError } from '../../../core/errors.js';
import { asFields, asList, asText, type Fields, parseObject } from '../../../core/fields.js';
import { compileGlob } from '../../../system/glob.js';
import { isInside, type ProjectView } from '../project.js';

/** How many folders a `**` in a workspace's glob may stand for. */
const DEEPEST = 4;

export interface Package {
  /** From the project's root, which is `.`. */
  folder: string;
  manifest: Fields;
  scripts: Map<string, string>;
}

export function readRootPackage({ read }: ProjectView): Package {
  try {
    return packageOf('.', asFields(JSON.parse(read('package.json'))));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new UsageError(`package.json is not valid JSON: ${messageOf(error)}`);
  }
}

export function readMembers(project: ProjectView, { manifest }: Package): Package[] {
  const listed = [manifest.workspaces, asFields(manifest.workspaces).packages, readPnpmGlobs(project)];
  const globs = listed.flatMap(asList).flatMap((glob) => asText(glob) ?? []);
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => compileGlob(posix.join(glob.slice(1))));
  const folders = globs
    .filter((glob) => !glob.startsWith('!'))
    .flatMap((glob) => expand(project, '.', glob.split('/').filter(Boolean)))
    .filter((folder) => folder !== '.' && isInside(folder) && !excluded.some((glob) => glob.match(folder)));
  return [...new Set(folders)].flatMap((folder) => {
    const member = parseObject(project.read(`${folder}/package.json`));
    return member ? [packageOf(folder, member)] : [];
  });
}

function packageOf(folder: string, manifest: Fields): Package {
  const scripts = Object.entries(asFields(manifest.scripts)).map(([name, text]) => [name, String(text)] as const);
  // `npm init` writes a test script that only fails.
  return { folder, manifest, scripts: new Map(scripts.filter(([, text]) => !text.includes('no test specified'))) };
}

function readPnpmGlobs({ read }: ProjectView): unknown {
  const document = parseDocument(read('pnpm-workspace.yaml'), { logLevel: 'error' });
  return document.errors.length === 0 ? asFields(document.toJS()).packages : undefined;
}

function expand(project: ProjectView, folder: string, [part, ...rest]: string[], depth = 0): string[] {
  if (part === undefined) return [folder];
  if (!/[*?{[]/.test(part)) return expand(project, posix.join(folder, part), rest);
  const glob = compileGlob(part);
  const children = project
    .list(folder)
    .filter((name) => name !== 'node_modules' && !name.startsWith('.') && glob.match(name))
    .map((name) => posix.join(folder, name));
  if (part !== '**') return children.flatMap((child) => expand(project, child, rest));
  const deeper = depth < DEEPEST ? children.flatMap((child) => expand(project, child, [part, ...rest], depth + 1)) : [];
  return [...expand(project, folder, rest), ...deeper];
}
