import { existsSync, lstatSync, readFileSync, realpathSync, statSync, truncateSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { environmentIn } from '../../src/copies/copy.js';
import { installEnvironment } from '../../src/copies/installs.js';
import { findLeads } from '../../src/copies/leads.js';
import { repositoryWith, sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { checkoutWith, environmentFiles } from './support.js';

const SITE = 'lib/python3.12/site-packages';

test('a worktree gets the ignored files as files of its own, which name it in place of the checkout', async () => {
  const { original, furnish } = checkoutWith(
    { '.gitignore': 'node_modules\n.env\nlog/\ngen\n__pycache__\n.claude/worktrees\n', 'packages/a/index.js': '' },
    (root) => ({
      'node_modules/dep/index.js': `// built in ${root}`,
      'node_modules/.bin/dep': `#!/bin/sh\nNODE_PATH=${root}/node_modules\n`,
      'packages/a/node_modules/inner/index.js': 'inner',
      '.env': `DATABASE=sqlite:///${root}/dev.db\n`,
      'gen/schema.js': 'generated',
      'log/test.log': 'old',
      '__pycache__/a.pyc': '',
    }),
  );
  sh(original, 'ln -s "$PWD/packages/a" node_modules/a; ln -s ../packages/a node_modules/b');
  sh(original, 'git worktree add -q --detach .claude/worktrees/other');
  const { root, read, warnings, copy, env } = await furnish();

  expect(read('node_modules/.bin/dep') + read('.env')).toBe(
    `#!/bin/sh\nNODE_PATH=${root}/node_modules\nDATABASE=sqlite:///${root}/dev.db\n`,
  );
  expect(read('node_modules/dep/index.js')).toBe(`// built in ${original}`);
  const [here, there] = [root, original].map((folder) => statSync(join(folder, 'node_modules/.bin/dep')));
  expect([here.mode, Math.round(here.mtimeMs / 10), here.nlink]).toEqual([
    there.mode,
    Math.round(there.mtimeMs / 10),
    1,
  ]);
  for (const link of ['a', 'b']) expect(realpathSync(join(root, 'node_modules', link))).toBe(join(root, 'packages/a'));
  expect(sh(root, 'cat gen/* packages/a/node_modules/inner/*; ls -A log; git status --porcelain')).toBe(
    'generatedinner',
  );
  expect(['__pycache__', '.claude/worktrees/other'].filter((path) => existsSync(join(root, path)))).toEqual([]);
  expect([warnings, await findLeads(copy, env)]).toEqual([[], []]);
});

test('a virtual environment that git does not ignore is copied, relocated and hidden from git', async () => {
  const { furnish } = checkoutWith({ 'pyproject.toml': '' }, (root) => ({
    ...environmentFiles(`${root}/py312`, `${root}/src`, 'py312/'),
    [`py312/${SITE}/__editable___calc_finder.py`]: `MAPPING = {'calc': '${root}/calc'}\n`,
  }));
  const { root, read } = await furnish({ root: join(tempDir(), 'with space') });
  expect(read(`py312/${SITE}/calc.pth`)).toBe(`${root}/src\n`);
  expect(read(`py312/${SITE}/__editable___calc_finder.py`)).toContain(`'${root}/calc'`);
  expect(sh(root, 'echo "echo $PWD" >> py312/bin/python3; py312/bin/pytest; git status --porcelain')).toBe(root);
});

test.each([
  ['VIRTUAL_ENV', (venv) => ({ env: { VIRTUAL_ENV: venv } })],
  ['PATH', (venv) => ({ env: { PATH: `${venv}/bin` } })],
  ['UV_PROJECT_ENVIRONMENT', (venv) => ({ env: { UV_PROJECT_ENVIRONMENT: venv } })],
  ['the check', (venv) => ({ checks: [`${venv}/bin/pytest -q`] })],
  ['a link', (venv, original) => void sh(original, `ln -s ${venv} .venv`)],
  ['Poetry', (venv) => ({ env: { PATH: tempDir({ poetry: `#!/bin/sh\necho ${venv}` }) } })],
])('a virtual environment outside the project that %s names is copied in', async (_by, name) => {
  const venv = tempDir();
  const { original, furnish } = checkoutWith({ 'pyproject.toml': '[tool.poetry]\n', '.gitignore': '.venv\n' });
  writeFiles(venv, environmentFiles(venv, `${original}/src`));
  const { root, read, copy, env } = await furnish(name(venv, original));
  expect(lstatSync(join(root, '.venv')).isDirectory()).toBe(true);
  expect(read(`.venv/${SITE}/calc.pth`) + read('.venv/bin/pytest')).toBe(
    `${root}/src\n#!${root}/.venv/bin/python3\nimport pytest\n`,
  );
  expect(JSON.stringify(environmentIn(copy, env))).not.toContain(venv);
  expect(readFileSync(join(venv, SITE, 'calc.pth'), 'utf8')).toBe(`${original}/src\n`);
});

test('a shared folder for the builds of Cargo is not shared with a copy', async () => {
  const { furnish } = checkoutWith({ 'Cargo.toml': '' });
  const { root, copy, env } = await furnish({ env: { CARGO_TARGET_DIR: tempDir() } });
  expect(environmentIn(copy, env).CARGO_TARGET_DIR).toBe(join(root, 'target'));
  expect(sh(root, 'touch target/built; git status --porcelain')).toBe('');
});

test("Yarn's map of packages still finds the global cache from a copy at another depth", async () => {
  const cache = tempDir();
  const { furnish } = checkoutWith({ '.gitignore': '.pnp.*\n' }, (root) => ({
    '.pnp.cjs': [
      `${relative(root, cache)}/a.zip/`,
      `./.yarn/__virtual__/b-virtual-1/2/${relative(`${root}/..`, cache)}/b.zip/`,
      './packages/c/',
    ]
      .map((path) => `"packageLocation": "${path}",\\\n`)
      .join(''),
  }));
  const { root, read } = await furnish({ root: join(tempDir(), 'deep/er') });
  const [a, b, c] = [...read('.pnp.cjs').matchAll(/: "(.*)"/g)].map(([, path]) => path);
  expect(resolve(root, a)).toBe(`${cache}/a.zip`);
  expect(b).toBe(`./.yarn/__virtual__/b-virtual-1/4/${relative(`${cache}/..`, cache)}/b.zip/`);
  expect(c).toBe('./packages/c/');
});

test('ignored data over the limit is left out and named, unless .worktreeinclude asks for a part of it', async () => {
  const { original, furnish } = checkoutWith({ '.gitignore': 'data\ntarget\n.env\n' }, () => ({
    'data/huge': '',
    'data/small': 'small',
    'target/huge': '',
    '.env': 'A=1',
  }));
  for (const path of ['data/huge', 'target/huge']) truncateSync(join(original, path), 3 * 1024 ** 3);
  const first = await furnish();
  expect(sh(first.root, 'ls -A')).toBe('.env\n.git\n.gitignore\nREADME.md');
  expect(first.warnings).toEqual([expect.stringMatching(/^The worktree lacks data: .*\.worktreeinclude/)]);

  writeFiles(original, { '.worktreeinclude': 'data/small\n' });
  const second = await furnish();
  expect([sh(second.root, 'ls data'), second.warnings]).toEqual(['small', []]);
});

test('of the untracked files, a worktree gets those of the agent and those that the task or a check names', async () => {
  const names = ['CLAUDE.local.md', '.claude/skills/a/SKILL.md', 'specs/1-cache/spec.md', 'specs/1-cache/my plan.md'];
  const others = ['docs/api/a.md', 'run.sh', 'src/new.js', 'notes', 'specs/2-other/plan.md', 'src/half-done.js'];
  const { furnish } = checkoutWith({}, () => Object.fromEntries([...names, ...others].map((name) => [name, ''])));
  const task = 'Follow spec.md, [the plan](./my%20plan.md#steps) and docs/api/. Keep notes. Finish `src/new.js:12`.';
  const { root, copy } = await furnish({ task, checks: ['./run.sh test'] });
  expect(Object.keys(copy.lent).sort()).toEqual([...names, 'docs/api/a.md'].sort());
  expect(others.filter((name) => existsSync(join(root, name)))).toEqual(['docs/api/a.md', 'run.sh', 'src/new.js']);
});

test("a worktree gets Codex's untracked files, but not its sign-in", async () => {
  const names = ['.agents/skills/a/SKILL.md', '.codex/config.toml', 'AGENTS.override.md'];
  const { furnish } = checkoutWith({}, () =>
    Object.fromEntries([...names, '.codex/auth.json'].map((name) => [name, ''])),
  );
  expect(Object.keys((await furnish({})).copy.lent).sort()).toEqual(names);
});

test('nothing is copied over a committed file, or through a committed link', async () => {
  const elsewhere = tempDir();
  const { original, furnish } = checkoutWith({ 'config.json': 'committed' });
  sh(original, `ln -s ${elsewhere} gen; git add -A; git commit -qm link; git tag old`);
  sh(original, 'git rm -q gen config.json; printf "gen/a\nconfig.json\n" > .gitignore; mkdir gen; touch gen/keep');
  sh(original, 'git add -A; git commit -qm later; echo local | tee config.json > gen/a');
  const root = join(tempDir(), 'copy');
  sh(original, `git worktree add -q --detach ${root} old`);
  const { read } = await furnish({ root, isNew: false });
  expect([read('config.json'), sh(elsewhere, 'ls')]).toEqual(['committed', '']);
});

test('a worktree in use gets back its dependencies and what was dropped, and not what its agent removed', async () => {
  const files = { 'node_modules/a': '', 'gen/a': '', '.env': '' };
  const { furnish } = checkoutWith({ '.gitignore': 'node_modules\ngen\n.env\n' }, () => files);
  const { root } = await furnish();
  sh(root, 'rm -r node_modules gen .env');
  await furnish({ root, isNew: false, dropped: ['gen'] });
  expect(Object.keys(files).filter((path) => existsSync(join(root, path)))).toEqual(['node_modules/a', 'gen/a']);
});

test('what still leads elsewhere is found', async () => {
  const other = repositoryWith({ a: '' });
  const { original, furnish } = checkoutWith(
    { '.gitignore': 'node_modules\n.venv\ndist\n', 'package.json': '{}' },
    (root) => ({
      ...environmentFiles(`${root}/.venv`, other, '.venv/'),
      [`.venv/${SITE}/calc-1.dist-info/direct_url.json`]: JSON.stringify({ url: `file://${root}`, dir_info: {} }),
      'dist/index.js': '',
    }),
  );
  sh(
    original,
    `mkdir node_modules; ln -s ${other} node_modules/lib; echo "$PWD" > conftest.py; git add -A; git commit -qm path`,
  );
  const { copy, env } = await furnish({ env: { PYTHONPATH: `${other}:${tempDir()}` } });
  expect((await findLeads(copy, env)).map(({ cause }) => cause).sort()).toEqual([
    `$PYTHONPATH names ${other}.`,
    `.venv/${SITE}/calc-1.dist-info is the project as it was when it was installed.`,
    `.venv/${SITE}/calc.pth makes Python import from ${other}.`,
    `conftest.py names ${original}.`,
    'dist may have been built from other code.',
    `node_modules/lib is a link to ${other}.`,
  ]);
});

test('a checkout that the variables name through a link is redirected too', async () => {
  const { original, home, furnish } = checkoutWith({ '.gitignore': '.venv\n' });
  const alias = join(home, 'project');
  sh(home, `ln -s ${original} project`);
  writeFiles(original, environmentFiles(`${alias}/.venv`, `${alias}/src`, '.venv/'));
  const { root, read, copy, env } = await furnish({ env: { PATH: `${alias}/.venv/bin:/nowhere` } });
  expect([environmentIn(copy, env).PATH, read(`.venv/${SITE}/calc.pth`)]).toEqual([
    `${root}/.venv/bin:/nowhere`,
    `${root}/src\n`,
  ]);
});

test.each([
  ['a committed script activates', { 'test.sh': '. ~/envs/calc/bin/activate\n' }, () => ({})],
  ['conda lists', {}, (home) => ({ '.conda/environments.txt': `${home}/envs/calc\n` })],
])('an editable install in an environment that %s gives way to the copy', async (_how, committed, inHome) => {
  const { original, home, furnish } = checkoutWith({ 'backend/calc.py': '', ...committed });
  writeFiles(home, { [`envs/calc/${SITE}/calc.pth`]: `${original}/backend\n`, ...inHome(home) });
  const { root, copy } = await furnish();
  expect(copy.variables.PYTHONPATH).toBe(`${root}/backend`);
});

test('no package manager in a copy installs outside it, or by hard links', async () => {
  const { furnish } = checkoutWith({ 'poetry.lock': '', 'pnpm-lock.yaml': '' });
  const python = tempDir({ python3: '#!/bin/sh\n[ "$3" = venv ] && /bin/mkdir "$6" && : > "$6/pyvenv.cfg"' });
  const { root, copy, env } = await furnish({
    env: { PATH: python, CONDA_PREFIX: python, UV_PROJECT_ENVIRONMENT: python },
  });
  expect(environmentIn(copy, env)).toMatchObject({
    VIRTUAL_ENV: `${root}/.venv`,
    UV_PROJECT_ENVIRONMENT: '.venv',
    UV_LINK_MODE: 'copy',
    npm_config_package_import_method: 'clone-or-copy',
  });
  expect(installEnvironment(root, environmentIn(copy, env))).not.toHaveProperty('CONDA_PREFIX');
});

test("a check's script that was staged, or committed after the worktree's commit, is lent too", async () => {
  const { original, furnish } = checkoutWith({ 'gone.sh': '' }, () => ({
    'later.sh': '',
    'staged.sh': '',
    'made.txt': '',
  }));
  const root = join(tempDir(), 'copy');
  sh(
    original,
    `git worktree add -q --detach ${root}; git add later.sh made.txt; git commit -qm later; git add staged.sh`,
  );
  sh(root, 'git rm -q gone.sh; git commit -qm work');
  await furnish({ root, isNew: false, checks: ['sh later.sh; sh staged.sh; sh gone.sh; test -f made.txt'] });
  expect(sh(root, 'ls')).toBe('README.md\nlater.sh\nstaged.sh');
});
