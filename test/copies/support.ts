import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { furnishWorktree } from '../../src/copies/worktree.js';
import { repositoryWith, sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';

/** A repository, with the files that are not committed made by `local`, and a way to get furnished worktrees of it. */
export function checkoutWith(committed: Record<string, string>, local = (_root: string) => ({})) {
  const original = repositoryWith({ 'README.md': '', ...committed });
  writeFiles(original, local(original));
  const home = tempDir();
  async function furnish({ root = join(tempDir(), 'copy'), env = {}, isNew = true, ...request } = {}) {
    if (isNew) sh(original, `git worktree add -q --detach '${root}'`);
    const all = { HOME: home, PATH: '/nowhere', ...env };
    const made = await furnishWorktree({
      checkout: { cwd: original },
      root,
      prefix: '',
      checks: [],
      state: home,
      env: all,
      ...request,
    });
    return { ...made, root, env: all, read: (path: string) => readFileSync(join(root, path), 'utf8') };
  }
  return { original, home, furnish };
}

/** The files of a virtual environment at `venv`, in which the package at `source` is installed as editable. */
export const environmentFiles = (venv: string, source: string, at = '') => ({
  [`${at}pyvenv.cfg`]: `command = python3 -m venv ${venv}\n`,
  [`${at}bin/python3`]: '#!/bin/sh\n',
  [`${at}bin/pytest`]: `#!${venv}/bin/python3\nimport pytest\n`,
  [`${at}lib/python3.12/site-packages/calc.pth`]: `${source}\n`,
});
