import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Changes } from '../core/result.js';
import { oneLine } from '../core/text.js';
import { readText } from '../system/read-text.js';
import { fieldsOf, type GitOptions, git, gitText } from './git.js';

const MAX_COMMITS = 1000;

/** What the user's repository knows of the project. It is only ever read. */
export interface Repository {
  /** The project's folder from the repository's root: empty, or ending in a slash. */
  prefix: string;
  indexFile: string;
  objectsFolder: string;
  objectFormat: string;
  /** The ignore rules that lie outside the work tree. */
  excludes: string;
  /** The `core` settings that say how files are read from this disk. */
  core: [key: string, value: string][];
  tracked: { path: string; isSubmodule: boolean; isPlain: boolean }[];
}

/** Undefined where there is no repository, or where the one around the project ignores it. */
export async function readRepository(options: GitOptions): Promise<Repository | undefined> {
  const project = options.cwd;
  const ask = (...args: string[]): Promise<Buffer> => git(args, options).catch(() => Buffer.alloc(0));
  const gitPaths = ['index', 'objects', 'info/exclude'].flatMap((name) => ['--git-path', name]);
  const [places, listing, config] = await Promise.all([
    ask('rev-parse', '--is-inside-work-tree', '--show-prefix', '--show-object-format', ...gitPaths),
    ask('ls-files', '-z', '-v', '--stage'),
    ask('config', '-z', '--get-regexp', '^core\\.(excludesfile|filemode|symlinks|autocrlf|precomposeunicode)$'),
  ]);
  const [isInside, prefix = '', objectFormat = '', index = '', objects = '', exclude = ''] = `${places}`.split('\n');
  if (isInside !== 'true') return undefined;
  if (prefix !== '' && listing.length === 0 && (await ask('check-ignore', '.')).length > 0) return undefined;

  const settings = new Map(fieldsOf(config, 'utf8').map(readSetting));
  const globalExcludes =
    settings.get('excludesfile')?.replace(/^~(?=\/)/, homedir()) ??
    join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  settings.delete('excludesfile');
  return {
    prefix,
    objectFormat,
    indexFile: resolve(project, index),
    objectsFolder: resolve(project, objects),
    excludes: [globalExcludes, exclude].map((file) => readText(resolve(project, file))).join('\n'),
    core: [...settings],
    tracked: fieldsOf(listing).map((entry) => ({
      path: entry.slice(entry.indexOf('\t') + 1),
      isSubmodule: entry.startsWith('160000', 2),
      isPlain: entry.startsWith('H'),
    })),
  };
}

/** Every commit that a ref names now, one a line. What they lead to is older than the run. */
export function readTips(options: GitOptions): Promise<string> {
  return gitText(['show-ref', '--head', '--hash'], options).catch(() => '');
}

/** The commits on the current branch that none of the tips leads to, oldest first. */
export async function commitsSince(options: GitOptions, tips: string): Promise<Changes['commits']> {
  const args = ['rev-list', '--ignore-missing', '--reverse', `--max-count=${MAX_COMMITS}`, '--format=%x00%H %s'];
  const input = `${tips.replace(/^(?=.)/gm, '^')}\n`;
  const log = await gitText([...args, '--stdin', 'HEAD', '--'], { ...options, input }).catch(() => '');
  return [...log.matchAll(/^\0(\w+) (.*)/gm)].map(([, id = '', subject = '']) => ({ id, subject: oneLine(subject) }));
}

function readSetting(field: string): [string, string] {
  const [key = '', value = 'true'] = field.split('\n');
  return [key.slice('core.'.length), value];
}
