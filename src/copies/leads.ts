// A lead is something in a copy, or in its environment, through which the checks could run other code than the copy's.

import { realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { asFields } from '../core/fields.js';
import type { Environment } from '../core/layout.js';
import type { Obstacle } from '../core/obstacle.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { readFields } from '../system/read-fields.js';
import { isWithin } from '../system/within.js';
import { fieldsOf, git, rethrowUnlessNo } from '../workspace/git.js';
import { listRedirectable, movesOf, redirector } from './copy.js';
import { listEditables, sitePackagesOf } from './editable.js';
import { type Found, walk } from './walk.js';
import type { WorkingCopy } from './worktree.js';

const IMPORT_PATHS = ['PYTHONPATH', 'NODE_PATH', 'RUBYLIB', 'CLASSPATH'];

/** The likeliest come first. None names the copy's own path, so that every copy of one project has the same leads. */
export async function findLeads(copy: WorkingCopy, env: Environment, signal?: AbortSignal): Promise<Obstacle[]> {
  const onDisk: Obstacle[] = [];
  for (const found of walk(copy.root, ['.'])) onDisk.push(...leadsAt(found, copy));
  const built = copy.built.map((path) => ({
    cause: `${path} was built from other code than the copy's.`,
    cure: 'Have the checks build before they test.',
  }));
  const isToOriginal = ({ cause }: Obstacle): number => Number(cause.includes(copy.original));
  const all = [...onDisk, ...leadsInVariables(copy, env), ...(await leadsInFiles(copy, signal)), ...built];
  return all.sort((a, b) => isToOriginal(b) - isToOriginal(a));
}

function leadsAt({ path, isLink }: Found, { root }: WorkingCopy): Obstacle[] {
  const file = join(root, path);
  if (isLink) {
    const target = tolerate(OUT_OF_REACH, () => (statSync(file).isDirectory() ? realpathSync(file) : undefined));
    if (target === undefined || isWithin(root, target)) return [];
    return [{ cause: `${path} is a link to ${target}.`, cure: 'Link to a folder in the project, by a relative path.' }];
  }
  if (path.endsWith('/pyvenv.cfg')) {
    const editables = sitePackagesOf(dirname(file)).flatMap(listEditables);
    return editables
      .filter(({ folder }) => !isWithin(root, folder))
      .map(({ file: named, folder }) => ({
        cause: `${relative(root, named)} makes Python import from ${folder}.`,
        cure: 'Run `pip install -e .` again in the checkout that you start Chaperone in.',
      }));
  }
  if (!path.endsWith('.dist-info/direct_url.json')) return [];
  const { url, dir_info: folder } = readFields(file);
  if (!`${url}/`.startsWith(`${pathToFileURL(root).href}/`) || !folder || asFields(folder).editable) return [];
  const cause = `${dirname(path)} is the project as it was when it was installed.`;
  return [{ cause, cure: 'Install it as editable, with `pip install -e .`.' }];
}

function leadsInVariables(copy: WorkingCopy, env: Environment): Obstacle[] {
  const redirect = redirector(movesOf(copy));
  return listRedirectable(env).flatMap(([name, value]) =>
    value
      .split(delimiter)
      .filter(isAbsolute)
      .filter((path) => redirect(path) !== path || (IMPORT_PATHS.includes(name) && !isWithin(copy.root, path)))
      .map((path) => ({ cause: `$${name} names ${path}.`, cure: `Take that path out of $${name}.` })),
  );
}

/** The project's own files are the work, so they are never rewritten. */
async function leadsInFiles(copy: WorkingCopy, signal?: AbortSignal): Promise<Obstacle[]> {
  const leads: Obstacle[] = [];
  for (const { from } of movesOf(copy)) {
    const search = ['grep', '-z', '-l', '-I', '-F', '-w', '--untracked', '-e', from, '--', ':!*.md'];
    const listing = await git(search, { cwd: copy.root, signal }).catch(rethrowUnlessNo);
    for (const path of listing ? fieldsOf(listing) : []) {
      leads.push({ cause: `${path} names ${from}.`, cure: 'Use a relative path there.' });
    }
  }
  return leads;
}
