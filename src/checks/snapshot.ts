import { accessSync, constants, existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { codeOf } from '../core/errors.js';
import { ARTIFACTS_ROOT, SIGNAL_FILE } from '../core/layout.js';
import { gitBytes } from './git.js';
import { shadowFolder } from './shadow.js';

/** A work tree, seen through one index of its shadow. */
export interface View {
  root: string;
  prefix: string;
  store: string;
  index: string;
  /** The id of nothing, which is as long as this repository's ids. */
  nullId: string;
}

export function shadowGit(view: View, args: string[], input?: Buffer | string): Promise<Buffer> {
  const env = {
    GIT_DIR: shadowFolder(view.store),
    GIT_WORK_TREE: view.root,
    GIT_INDEX_FILE: view.index,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
  };
  return gitBytes(args, { cwd: view.root, env, input });
}

/** The project without what Chaperone itself writes there. */
export function pathspecOf({ root, prefix, store }: View): string[] {
  const own = [`${prefix}${ARTIFACTS_ROOT}`, `${prefix}${SIGNAL_FILE}`, relative(root, store)];
  const excluded = own.filter((path) => !path.startsWith('../')).map((path) => `:(exclude,literal)${path}`);
  return ['--', prefix === '' ? '.' : `:(literal)${prefix}`, ...excluded];
}

/** Clears a copy of the user's index of what would hide a change: submodules, conflicts and "assume unchanged". */
export async function openIndex(view: View): Promise<void> {
  const edits = (await list(view, ['--stage', '-v'])).flatMap((entry) => {
    if (/^H (?!160000)/.test(entry)) return [];
    const [, tag, mode, id, stage, path = ''] = /^(\S) (\d+) (\w+) (\d)\t(.*)$/s.exec(entry) ?? [];
    const removal = `0 ${view.nullId}\t${path}`;
    if (mode === '160000') return path.startsWith(view.prefix) ? [removal, placeholder(view, `${path}/`)] : [removal];
    if (stage !== '0') return [removal];
    const isSparse = tag?.toUpperCase() === 'S' && !existsSync(onDisk(view, path));
    return isSparse ? [] : [removal, `${mode} ${id}\t${path}`];
  });
  await update(view, ['--index-info'], edits);
}

/** Brings the index up to date with the files, and gives those that could not be read. */
export async function refreshIndex(view: View): Promise<string[]> {
  const opened = new Set<string>();
  for (;;) {
    const paths = await list(view, ['--modified', '--others', '--exclude-standard', ...pathspecOf(view)]);
    const nested = paths.filter((path) => path.endsWith('/') && !opened.has(path));
    if (nested.length === 0) return record(view, paths);
    for (const folder of nested) opened.add(folder);
    const placeholders = nested.map((folder) => placeholder(view, folder));
    await update(view, ['--add', '--replace', '--index-info'], placeholders);
  }
}

async function record(view: View, paths: string[]): Promise<string[]> {
  const unreadable = new Set(paths.filter((path) => isUnreadable(onDisk(view, path))));
  // Untracked files are listed first. Reversed, a file is removed before a folder takes its place.
  const readable = paths.filter((path) => !unreadable.has(path) && !path.endsWith('/')).reverse();
  await update(view, ['--add', '--remove', '--replace', '--stdin'], readable);
  return [...unreadable].map((path) => Buffer.from(path, 'latin1').toString().slice(view.prefix.length));
}

/** Git looks into a nested repository only once the index has an entry there. This one goes as a deleted file. */
function placeholder({ nullId }: View, folder: string): string {
  return `100644 ${nullId.replaceAll('0', '1')}\t${folder}.chaperone-placeholder`;
}

// Paths travel as Latin-1, which keeps every byte of a name that is not UTF-8.
async function list(view: View, args: string[]): Promise<string[]> {
  return (await shadowGit(view, ['ls-files', '-z', ...args])).toString('latin1').split('\0').slice(0, -1);
}

async function update(view: View, args: string[], lines: string[]): Promise<void> {
  if (lines.length === 0) return;
  await shadowGit(view, ['update-index', '-z', ...args], Buffer.from(`${lines.join('\0')}\0`, 'latin1'));
}

function onDisk({ root }: View, path: string): Buffer {
  return Buffer.concat([Buffer.from(join(root, '/')), Buffer.from(path, 'latin1')]);
}

function isUnreadable(path: Buffer): boolean {
  try {
    accessSync(path, constants.R_OK);
    return false;
  } catch (error) {
    return codeOf(error) === 'EACCES';
  }
}
