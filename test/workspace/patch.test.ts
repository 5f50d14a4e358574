import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMIT_ALL, sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';
import { start } from './support.js';

const UTF16 = (text: string) => `printf '${[...text].map((letter) => `${letter}\\0`).join('')}'`;

/** Does `work` in a committed project, and gives a copy of the project as it was. */
async function patchOf(before: string, work: string, afterCommit = 'true') {
  const [project, copy] = [tempDir(), tempDir()];
  sh(project, `git init -q -b main; touch 1; ${before}; ${COMMIT_ALL}; ${afterCommit}; cp -R . ${copy}`);
  const { store, patch, collect } = await start(project);
  sh(project, work);
  return { project, copy, store, patch, ...(await collect()) };
}

test('converted files apply with and without --index, and give what git would store', async () => {
  const { project, copy, patch, warnings } = await patchOf(
    `printf '*.bat eol=crlf\\n*.ps1 working-tree-encoding=UTF-16LE\\n*.md text=auto\\n*.c ident\\n' > .gitattributes
       printf 'a\\r\\n' | tee a.bat > gone.bat; ${UTF16('a\n')} > a.ps1; echo '$Id$' > a.c; echo '*.gen' > .gitignore
       printf 'old\\r\\n' > old.md; git update-index --add --cacheinfo 100644,$(git hash-object -w --no-filters old.md),old.md`,
    `printf 'b\\r\\n' | tee -a a.bat old.md > new.bat; rm gone.bat; ${UTF16('b\n')} >> a.ps1; echo b >> a.c
       echo made > new.gen; git add -f new.gen`,
    'rm a.c; git checkout a.c',
  );
  expect(warnings).toEqual([]);
  sh(copy, `git update-index -q --refresh; git apply --check ${patch}; git apply --index ${patch}`);
  expect(sh(copy, 'git write-tree')).toBe(sh(project, 'git add -A; git write-tree'));
  for (const name of ['a.bat', 'a.ps1', 'old.md', 'new.gen']) {
    expect(readFileSync(join(copy, name))).toEqual(readFileSync(join(project, name)));
  }
});

test('what a filter stores, and an ignored file from before, are named and do not spoil the patch', async () => {
  const { copy, patch, warnings, changes } = await patchOf(
    `git config filter.lfs.clean cksum; echo '*.psd filter=lfs' > .gitattributes; echo a > a.psd
       echo .env > .gitignore; echo A=1 > .env`,
    'echo b | tee -a a.psd 1 > new.psd; git add -f .env',
  );
  expect(warnings).toEqual([
    expect.stringMatching(/lfs filter.*: a\.psd, new\.psd/),
    expect.stringMatching(/^\.env is left out .* was ignored/),
  ]);
  expect(changes.files.map(({ path }) => path)).toEqual(['1', 'a.psd', 'new.psd']);
  expect(sh(copy, `git update-index -q --refresh; git apply --index ${patch}; git status --short`)).toBe('M  1');
});

test('a marked file hides no change, and is the only one that is copied for it', async () => {
  const { changes, store } = await patchOf(
    `for n in $(seq 50); do echo $n > $n; done; echo a > a; echo s > s`,
    'echo more | tee -a a >> s',
    'git update-index --assume-unchanged a; git update-index --skip-worktree s; echo mine >> a',
  );
  expect(changes.files).toMatchObject(['a', 's'].map((path) => ({ path, insertions: 1 })));
  expect(Number(sh(store.folder, 'find git/objects -type f | wc -l'))).toBeLessThan(20);
});
