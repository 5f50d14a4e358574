import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { COMMIT_ALL, killGit, repositoryWith, sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';
import { start } from './support.js';

afterEach(() => vi.unstubAllEnvs());

const FILES = { 'app/a.txt': 'one\n', 'app/gone.txt': 'gone\n', 'app/lib/b.txt': 'b\n', 'app/.gitignore': '*.log\n' };
const WORK = `echo two >> a.txt; rm gone.txt; printf '\\0\\1' > 'né w.bin'; echo c >> lib/b.txt; echo x > x.log
  mkdir -p acceptance/artifacts; echo x > acceptance/artifacts/r.json; touch .claude_signal`;
const CONFLICT =
  'git checkout -qb b; echo b > c; git add c; git commit -qm b; git checkout -q main; echo m > c; git add c; git commit -qm m; git merge b || true';

test.each([
  ['no repository', 'true', 'mkdir node_modules; touch node_modules/x'],
  ['git init during the run', 'true', COMMIT_ALL],
  ['no commit yet', 'cd app; git init -q', 'true'],
  ['a clean tree', `cd app; ${COMMIT_ALL}`, 'true'],
  ['a dirty tree', `cd app; ${COMMIT_ALL}; echo dirty >> a.txt; echo u > untracked`, 'true'],
  ['staged work', `cd app; ${COMMIT_ALL}; echo s >> a.txt; git add a.txt`, 'git add -A; git gc -q --prune=now'],
  ['a subfolder', COMMIT_ALL, 'echo outside > ../outside'],
  ['a folder that its repository ignores', 'git init -q; echo app > .gitignore', 'true'],
  ['a merge conflict', `${COMMIT_ALL}; ${CONFLICT}`, 'true'],
  ['an entry that is only intended', `${COMMIT_ALL}; echo i > app/i; git add -N app/i`, 'true'],
  ['a sparse index', `mkdir far; touch far/f; ${COMMIT_ALL}; git sparse-checkout set --sparse-index app`, 'true'],
  ['a worktree whose repository is gone', 'echo gitdir: /nowhere/at/all > app/.git', 'true'],
  ['a split index', `${COMMIT_ALL}; git update-index --split-index`, 'true'],
  ['assume-unchanged', `${COMMIT_ALL}; git update-index --assume-unchanged app/a.txt`, 'true'],
  ['SHA-256', 'git init -q --object-format=sha256; git add -A; git commit -qm first', 'true'],
  ['a nested repository', `cd app; git init -q; cd lib; git init -q`, 'true'],
  ['a submodule', `cd app/lib; ${COMMIT_ALL}; cd ..; ${COMMIT_ALL}`, 'true'],
  ['a linked worktree', `cd app; ${COMMIT_ALL}; cd ..; mv app main; git -C main worktree add -q ../app`, 'true'],
  ['a new branch', `cd app; ${COMMIT_ALL}`, 'git checkout -qb other; git add -A; git commit -qm work; git clean -fdxq'],
  [
    'pruned history',
    `cd app; ${COMMIT_ALL}`,
    'git commit -qa --amend -m w; git reflog expire --expire=now --all; git gc -q --prune=now',
  ],
  ['a deleted repository', `cd app; ${COMMIT_ALL}`, 'rm -rf .git'],
])('the diff is right with %s', async (name, before, after) => {
  const root = join(
    tempDir(Object.fromEntries(Object.entries(FILES).map(([path, text]) => [`a b/${path}`, text]))),
    'a b',
  );
  const project = join(root, 'app');
  sh(root, before);
  const copy = tempDir();
  sh(root, `cp -R . '${copy}'`);
  const { patch, collect } = await start(project);
  sh(project, `${WORK}; ${after}`);

  const { changes, warnings } = await collect();
  expect(warnings).toEqual(name === 'a submodule' ? [expect.stringContaining('without --index: lib/b.txt')] : []);
  expect(changes.files).toEqual([
    { path: 'a.txt', status: 'modified', insertions: 1, deletions: 0 },
    { path: 'gone.txt', status: 'deleted', insertions: 0, deletions: 1 },
    { path: 'lib/b.txt', status: 'modified', insertions: 1, deletions: 0 },
    { path: 'né w.bin', status: 'added', insertions: 0, deletions: 0 },
  ]);
  if (/ignores|is gone/.test(name)) sh(copy, 'rm -rf .git app/.git');
  sh(join(copy, 'app'), `git apply '${patch}'`);
  for (const path of ['a.txt', 'né w.bin']) {
    expect(readFileSync(join(copy, 'app', path))).toEqual(readFileSync(join(project, path)));
  }
});

test('the baseline is taken again if git is killed', async () => {
  const project = repositoryWith({ file: 'f\n' });
  const wasKilled = killGit('*write-tree*');
  const { collect } = await start(project);
  sh(project, 'echo more >> file');
  expect([wasKilled(), (await collect()).changes.files]).toMatchObject([true, [{ path: 'file' }]]);
});

test('files and folders may swap places', async () => {
  const project = repositoryWith({ file: 'f\n', 'folder/x': 'x\n', 'linked/y': 'y\n' });
  const { collect } = await start(project);
  sh(project, 'rm -r file folder; mkdir file; echo n > file/n; echo n > folder; mv linked moved; ln -s moved linked');
  const { changes, warnings } = await collect();
  expect(warnings).toEqual([]);
  expect(changes.files.map(({ path, status }) => `${status} ${path}`)).toEqual([
    'deleted file',
    'added file/n',
    'added folder',
    'deleted folder/x',
    'added linked',
    'deleted linked/y',
    'added moved/y',
  ]);
});

test('files that were ignored at the start stay out when the ignore rules go', async () => {
  const project = repositoryWith({
    '.gitignore': '.env\nout/\n*.log\n',
    '.env': 'x',
    'out/a': 'x',
    'logs/[a].log': 'x',
  });
  const { collect } = await start(project);
  sh(project, 'echo new > logs/new.txt; rm .gitignore');
  expect((await collect()).changes.files.map(({ path }) => path)).toEqual(['.gitignore', 'logs/new.txt']);
});

test('commits and removed tests are reported', async () => {
  const project = repositoryWith({ 'a.test.js': "test('a', f);\n" });
  const { collect } = await start(project);
  sh(project, 'git rm -q a.test.js; git commit -qm "Drop it"');
  expect(await collect()).toMatchObject({
    changes: { commits: [{ id: sh(project, 'git rev-parse HEAD'), subject: 'Drop it' }] },
    weakenedTests: ['1 test file was deleted: a.test.js.'],
  });
});

test("the repository is not written, and its configuration's programs do not run", async () => {
  const project = repositoryWith({ 'a.txt': 'a\n', '.gitattributes': '* filter=x diff=x\n' });
  const keys = 'core.fsmonitor diff.external diff.x.textconv filter.x.clean';
  sh(project, `for key in ${keys}; do git config $key 'touch ${project}/ran; cat'; done; echo b >> a.txt`);
  const state = () => sh(project, 'find .git -type f | sort | xargs cksum');
  const before = state();
  const { collect } = await start(project);
  sh(project, 'echo c >> a.txt');
  expect((await collect()).changes.insertions).toBe(1);
  expect(existsSync(join(project, 'ran'))).toBe(false);
  expect(state()).toBe(before);
});

test.each(['.', 'app'])('a touched file under a clean filter is no change, seen from %s', async (folder) => {
  const root = tempDir({ '.gitattributes': 'secret filter=crypt\n', 'app/secret': 'PW=hunter2\n' });
  sh(root, `git init -q; git config filter.crypt.clean base64; touch app/1; ${COMMIT_ALL}`);
  const { collect, patch } = await start(join(root, folder));
  sh(root, 'touch -t 203001010000 app/secret; echo x > app/1');
  expect((await collect()).changes.files).toMatchObject([{ path: join(folder === '.' ? 'app' : '', '1') }]);
  expect(readFileSync(patch, 'utf8')).not.toContain('hunter2');
});
