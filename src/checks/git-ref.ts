import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { codeOf, UsageError } from '../core/errors.js';
import type { FileReader } from '../core/settings.js';
import { oneLine } from '../core/text.js';
import { gitEnvironment, NO_PROGRAMS } from './git.js';

const LARGEST_FILE = 64 * 1024 * 1024;

/** Reads the repository's files as they are at a ref, whatever the work tree holds, and all others from the disk. */
export function readerAtRef(project: string, ref: string): FileReader {
  const ask = (args: string[], input?: string): Buffer | undefined => {
    const options = { cwd: project, env: gitEnvironment(), input, maxBuffer: LARGEST_FILE };
    const { status, stdout } = spawnSync('git', [...NO_PROGRAMS, '--no-replace-objects', ...args], options);
    return status === 0 ? stdout : undefined;
  };
  const up = ask(['rev-parse', '--show-cdup'])?.toString().trim();
  if (up === undefined) throw new UsageError(`--config-ref needs git and a repository, and ${project} is not in one`);
  const root = resolve(project, up);
  const commit = ref.startsWith('-') ? undefined : ask(['rev-parse', '--verify', '-q', `${ref}^{commit}`]);
  if (commit === undefined) {
    const hint = 'A shallow clone may lack it: fetch it first, or check out with fetch-depth: 0';
    throw new UsageError(`--config-ref: this repository has no commit "${oneLine(ref)}". ${hint}`);
  }

  return (path) => {
    const name = relative(root, resolve(project, path));
    if (name.startsWith('../')) return readFromDisk(resolve(project, path));
    const answer = ask(['cat-file', '--batch', '--follow-symlinks'], `${commit.toString().trim()}:${name}\n`);
    const start = (answer?.indexOf('\n') ?? 0) + 1;
    const header = answer?.toString('utf8', 0, start - 1) ?? '';
    if (/^\w+ blob \d+$/.test(header)) return answer?.subarray(start, -1);
    if (/ missing$|^notdir /.test(header)) return undefined;
    throw new UsageError(`--config-ref: ${name} is not a readable file at ${oneLine(ref)}`);
  };
}

function readFromDisk(path: string): Uint8Array | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}
