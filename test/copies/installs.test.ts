import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { planInstalls, readManifests } from '../../src/copies/installs.js';
import { repositoryWith } from '../support/repository.js';
import { writeFiles } from '../support/temp.js';

const manifest = (dependencies = {}, more = {}) => JSON.stringify({ scripts: { test: 'x' }, dependencies, ...more });
const [OLD, NEW] = [manifest({ a: '1' }), manifest({ a: '2' })];
const INSTALLED = { 'package.json': OLD, 'node_modules/a/package.json': OLD };
const NPM = '.: npm install --no-save --no-audit --no-fund';
const PNPM = '.: pnpm install --frozen-lockfile --config.confirmModulesPurge=false';
const VENV = { '.venv/pyvenv.cfg': '', '.venv/bin/pip': '' };
const python = (dependency: string, version = '1') =>
  `[project]\nname = "a"\nversion = "${version}"\ndependencies = ["${dependency}"]\n[project.optional-dependencies]\ntest = []\ndocs = []\n`;

test.each([
  ['nothing has changed', INSTALLED, {}, []],
  ['a script has changed', INSTALLED, { 'package.json': manifest({ a: '1' }, { version: '2', scripts: {} }) }, []],
  ['there are no dependencies', { 'package.json': manifest() }, { 'package.json': manifest({}, { name: 'b' }) }, []],
  ['a dependency has changed', INSTALLED, { 'package.json': NEW }, [NPM]],
  [
    'a manifest with a byte-order mark has changed',
    { ...INSTALLED, 'package.json': `\ufeff${OLD}` },
    { 'package.json': `\ufeff${NEW}` },
    [NPM],
  ],
  ['only the line ends of a lock file differ', { ...INSTALLED, 'yarn.lock': 'a\n' }, { 'yarn.lock': 'a\r\n' }, []],
  ['nothing is installed', { 'package.json': OLD }, {}, [NPM]],
  ['a lock file has changed', { ...INSTALLED, 'pnpm-lock.yaml': '1' }, { 'pnpm-lock.yaml': '2' }, [PNPM]],
  [
    'a workspace has a new package',
    { ...INSTALLED, 'pnpm-lock.yaml': '1' },
    { 'packages/b/package.json': '{}' },
    [PNPM],
  ],
  [
    'Yarn 1 is used',
    { 'package.json': OLD, 'yarn.lock': '#' },
    {},
    ['.: yarn install --frozen-lockfile --non-interactive'],
  ],
  ['Yarn 4 is used', { 'package.json': OLD, 'yarn.lock': '__metadata:' }, {}, ['.: yarn install --immutable']],
  [
    'an example that was never installed has changed',
    { ...INSTALLED, 'demo/yarn.lock': '#' },
    { 'demo/package.json': NEW },
    [],
  ],
  [
    'only the tooling of a Go project is not installed',
    { 'go.mod': '', 'package.json': manifest({ a: '1' }, { scripts: {} }) },
    {},
    [],
  ],
  [
    'a part with its own lock file has changed',
    { Makefile: 'test:\n', 'web/package.json': OLD, 'web/package-lock.json': '{}', 'web/node_modules/a': '' },
    { 'web/package.json': NEW },
    [NPM.replace('.', 'web')],
  ],
  [
    'uv has no environment',
    { 'pyproject.toml': python('a'), 'uv.lock': '1' },
    {},
    ['.: uv sync --inexact --frozen --extra test'],
  ],
  [
    'the lock of Poetry has changed',
    { ...VENV, 'pyproject.toml': '', 'poetry.lock': '1' },
    { 'poetry.lock': '2' },
    ['.: poetry install --no-interaction'],
  ],
  [
    'a Python project has a new version',
    { ...VENV, 'pyproject.toml': python('a') },
    { 'pyproject.toml': python('a', '2') },
    [],
  ],
  [
    'pip has a new dependency',
    { ...VENV, 'pyproject.toml': python('a'), 'requirements-dev.txt': 'x' },
    { 'pyproject.toml': python('b') },
    [".: .venv/bin/python -m pip install -r requirements-dev.txt -e '.[test]'"],
  ],
  [
    "pip would install into the system's Python",
    { 'pyproject.toml': python('a') },
    { 'pyproject.toml': python('b') },
    [],
  ],
])('the installs where %s', async (_what, files, changes, expected) => {
  const root = repositoryWith({ '.gitignore': 'node_modules\n.venv\n', ...files });
  const installedFrom = await readManifests(root);
  writeFiles(root, changes);
  const installs = planInstalls(root, '', await readManifests(root), installedFrom);
  expect(installs.map(({ folder, command }) => `${relative(root, folder) || '.'}: ${command}`)).toEqual(expected);
});
