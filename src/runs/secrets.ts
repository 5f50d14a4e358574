import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../config/files.js';
import type { Started } from '../core/events.js';
import { isDisposable } from '../core/generated.js';
import type { Environment } from '../core/layout.js';
import { createMask, findSecretValues, looksGenerated, type Mask } from '../core/mask.js';
import { attempt } from '../system/attempt.js';
import { findRepositoryRoot } from '../system/repository-root.js';

const ENV_FILE = /^\.env(?:rc|\..+)?$|\.env$|^\.dev\.vars$/;
const SAMPLE = /example|sample|template|\.dist$/i;
const LARGEST_FILE = 256 * 1024;
/** Deep enough for `apps/web/.env`. */
const DEPTH = 2;
const MOST_FOLDERS = 300;
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*))/gm;

export interface RunSecrets {
  mask: Mask;
  /** Takes in the `.env` files as they are now, since `--setup` or the agent may have written one. */
  reread(): void;
}

/** The secrets of a run: those in its environment, in the project's `.env` files, and `more`. */
export function gatherSecrets(
  { project, workspace }: Pick<Started, 'project' | 'workspace'>,
  env: Environment,
  more: string[] = [],
): RunSecrets {
  const found = new Set(more);
  let current: Mask;
  function reread(): void {
    for (const secret of [...new Set([project, workspace])].flatMap(listFileSecrets)) found.add(secret);
    current = createMask(env, [...found]);
  }
  reread();
  return { mask: (text) => current(text), reread };
}

/** The secrets in a project's `.env` files. */
export function listFileSecrets(project: string): string[] {
  return findEnvFiles(project).flatMap((file) => attempt(() => readSecrets(file)) ?? []);
}

/** In the project, a little below it, and at the root of its repository. */
function findEnvFiles(project: string): string[] {
  const files: string[] = [];
  const queue = [{ folder: project, depth: 0 }];
  const root = findRepositoryRoot(project);
  if (root !== undefined && root !== project) queue.push({ folder: root, depth: DEPTH });
  for (const { folder, depth } of queue) {
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = (): string => join(folder, entry.name);
      if (ENV_FILE.test(entry.name) && !SAMPLE.test(entry.name)) files.push(path());
      else if (depth < DEPTH && queue.length < MOST_FOLDERS && isSearched(entry)) {
        queue.push({ folder: path(), depth: depth + 1 });
      }
    }
  }
  return files;
}

function isSearched(entry: Dirent): boolean {
  return entry.isDirectory() && entry.name !== '.git' && !isDisposable(entry.name);
}

function readSecrets(file: string): string[] {
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > LARGEST_FILE) return [];
  return [...decodeText(readFileSync(file)).matchAll(ASSIGNMENT)].flatMap(
    ([, name = '', double, single, bare = '']) => {
      const written = double ?? single ?? bare.replace(/\s#.*/, '').trim();
      const read = double?.replace(/\\(["\\$n])/g, (_escape, letter: string) => (letter === 'n' ? '\n' : letter));
      return [written, read ?? written].flatMap((value) =>
        looksGenerated(value) ? [value] : findSecretValues({ [name]: value }),
      );
    },
  );
}
