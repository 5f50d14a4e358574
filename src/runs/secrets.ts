import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import type { Started } from '../core/events.js';
import { isDisposable } from '../core/generated.js';
import type { Environment } from '../core/layout.js';
import { createMask, findSecretValues, looksGenerated, type Mask } from '../core/mask.js';
import { decodeForeignText } from '../system/decode-text.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { findRepositoryRoot } from '../system/repository-root.js';

const ENV_FILE = /^\.env(?:rc|\..+)?$|\.env$|^\.dev\.vars$/;
const SAMPLE = /example|sample|template|\.dist$/i;
const LARGEST_FILE = 256 * 1024;
/** Deep enough for `apps/web/.env`. */
const DEPTH = 2;
const MOST_FOLDERS = 300;
/** Stands for a `#` while dotenv reads a line. It is a private-use character, which no secret holds. */
const HASH_STAND_IN = '\ue000';
/** A line up to the end of its quoted value. */
const QUOTED = /^([^=#]*=\s*(?:"(?:\\.|[^"\\])*"|'[^']*')).*/;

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
  const secrets = findEnvFiles(project).flatMap((file) => tolerate(OUT_OF_REACH, () => readSecrets(file)) ?? []);
  return [...new Set(secrets)];
}

/** In the project, a little below it, and at the root of its repository. */
function findEnvFiles(project: string): string[] {
  const files: string[] = [];
  const queue = [{ folder: project, depth: 0 }];
  const root = findRepositoryRoot(project);
  if (root !== undefined && root !== project) queue.push({ folder: root, depth: DEPTH });
  for (const { folder, depth } of queue) {
    for (const entry of tolerate(OUT_OF_REACH, () => readdirSync(folder, { withFileTypes: true })) ?? []) {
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
  return assignmentsIn(decodeForeignText(readFileSync(file))).flatMap(([name, value]) =>
    spellingsOf(value).flatMap((text) => (looksGenerated(text) ? [text] : findSecretValues({ [name]: text }))),
  );
}

/**
 * dotenv keeps only the last value of a name, and ends a value at any `#`, where a shell goes on to the next space.
 * It also keeps the quotes if a command follows them. So each line is read once more alone, as a shell would read it.
 */
function assignmentsIn(text: string): [name: string, value: string][] {
  const lines = text.split('\n').map((line) => line.replace(QUOTED, '$1').replace(/(?<=\S)#/g, HASH_STAND_IN));
  return [text, ...lines]
    .flatMap((part) => Object.entries(parse(part)))
    .map(([name, value]) => [name, value.replaceAll(HASH_STAND_IN, '#')]);
}

/** A value can reach a log as dotenv reads it, as the file spells it, or as a shell unescapes it. */
function spellingsOf(value: string): string[] {
  return [...new Set([value, value.replaceAll('\n', '\\n'), value.replace(/\\(["\\$])/g, '$1')])];
}
