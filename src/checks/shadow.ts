import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { tryGit } from './git.js';

// A shadow is a private git directory over the user's work tree. It has its own configuration, index and objects, so
// the user's are never written, and nothing that the agent does to them can change what it says or runs.

export interface Repository {
  root: string;
  /** The project's folder from the root: empty, or ending in a slash. */
  prefix: string;
  index: string;
  objects: string;
  excludes: string;
  objectFormat: string;
  /** Those of its settings that say how files are to be read, as lines of a `[core]` section. */
  settings: string[];
}

const FILE_SETTINGS = '^core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|excludesfile)$';

/** What is skipped where no repository says what to ignore. */
const GENERATED = `node_modules/ bower_components/ .pnpm-store/ .next/ .nuxt/ .turbo/ .cache/ coverage/ .venv/ venv/
  __pycache__/ .pytest_cache/ .mypy_cache/ .ruff_cache/ .tox/ *.egg-info/ target/ .gradle/ .hg/ .svn/ .DS_Store`;

/** Objects that cannot be linked are copied, up to this many bytes. The rest are only borrowed. */
const COPY_LIMIT = 64 * 1024 * 1024;

/** Undefined also where a repository further up ignores the whole project. */
export async function findRepository(cwd: string): Promise<Repository | undefined> {
  const paths = ['index', 'objects', 'info/exclude'].flatMap((name) => ['--git-path', name]);
  const [places, settings = ''] = await Promise.all([
    tryGit(['rev-parse', '--show-toplevel', '--show-prefix', ...paths, '--show-object-format'], { cwd }),
    tryGit(['config', '-z', '--get-regexp', FILE_SETTINGS], { cwd }),
  ]);
  if (places === undefined) return undefined;
  const [root = '', prefix = '', index = '', objects = '', excludes = '', objectFormat = ''] = places.split('\n');
  if (prefix !== '' && (await tryGit(['check-ignore', '-q', cwd], { cwd })) !== undefined) return undefined;
  return {
    root,
    prefix,
    objectFormat,
    index: resolve(cwd, index),
    objects: resolve(cwd, objects),
    excludes: resolve(cwd, excludes),
    settings: [...settings.matchAll(/core\.(\w+)\n([^\0]*)/g)].map(
      ([, key, value]) => `${key}=${JSON.stringify(value)}`,
    ),
  };
}

export function shadowFolder(store: string): string {
  return resolve(store, 'git');
}

/** Written by hand, since `git init` would cost a process. */
export function createShadow(store: string, repository: Repository | undefined): void {
  const shadow = shadowFolder(store);
  rmSync(shadow, { recursive: true, force: true });
  for (const name of ['objects/info', 'refs', 'info']) mkdirSync(join(shadow, name), { recursive: true, mode: 0o700 });
  const format = repository?.objectFormat === 'sha256' ? ['[extensions]', 'objectformat=sha256'] : [];
  const core = [`repositoryformatversion=${format.length > 0 ? 1 : 0}`, 'looseCompression=1', 'safecrlf=false'];
  writeFileSync(join(shadow, 'config'), ['[core]', ...core, ...(repository?.settings ?? []), ...format, ''].join('\n'));
  writeFileSync(join(shadow, 'HEAD'), 'ref: refs/heads/main\n');
  writeFileSync(join(shadow, 'info/exclude'), excludesOf(repository));
  if (repository === undefined) return;
  writeFileSync(join(shadow, 'objects/info/alternates'), `${repository.objects}\n`);
  // The user's index knows which files are unchanged, which saves reading them all.
  if (existsSync(repository.index)) copyIndex(repository.index, join(shadow, 'index'));
  for (const name of namesIn(dirname(repository.index), /^sharedindex\./)) {
    copyFileSync(join(dirname(repository.index), name), join(shadow, name));
  }
}

/** Git distrusts entries that are as new as the index itself, so a copy must not look newer. */
export function copyIndex(from: string, to: string): void {
  const seconds = Math.floor(statSync(from).mtimeMs / 1000);
  copyFileSync(from, to);
  utimesSync(to, seconds, seconds);
}

/** Links the repository's objects into the shadow, where `git gc` cannot take them away. */
export function pinObjects(store: string, { objects }: Repository): void {
  let allowance = COPY_LIMIT;
  for (const folder of namesIn(objects, /^([0-9a-f]{2}|pack)$/)) {
    const target = join(shadowFolder(store), 'objects', folder);
    mkdirSync(target, { recursive: true });
    for (const name of namesIn(join(objects, folder), /^[0-9a-f]+$|\.(pack|idx)$/)) {
      const [from, to] = [join(objects, folder, name), join(target, name)];
      try {
        linkSync(from, to);
      } catch {
        const size = statSync(from, { throwIfNoEntry: false })?.size ?? Number.POSITIVE_INFINITY;
        if (size > allowance || existsSync(to)) continue;
        allowance -= size;
        copyFileSync(from, to);
      }
    }
  }
}

function excludesOf(repository: Repository | undefined): string | Buffer {
  if (repository === undefined) return GENERATED.replace(/\s+/g, '\n');
  return existsSync(repository.excludes) ? readFileSync(repository.excludes) : '';
}

function namesIn(folder: string, pattern: RegExp): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => pattern.test(name)) : [];
}
