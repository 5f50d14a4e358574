// Each test stands for a kind of work that passes outside the sandbox, and so has to pass inside.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findTampering, snapshotProtected } from '../../src/verify/protected-state.js';
import { sh } from '../support/repository.js';
import { writeFiles } from '../support/temp.js';
import { sandboxed, serve } from './support.js';

test.for(['commit', 'tag'])('git makes a %s unsigned, and the signing key stays hidden', async (kind) => {
  const box = await sandboxed({
    files: { 'home/.ssh/key': 'made-up' },
    terms({ home, env }) {
      sh(home, `git config --file .gitconfig gpg.program false; git config --file .gitconfig ${kind}.gpgSign true`);
      return { env: { ...env, GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'a.b', GIT_CONFIG_VALUE_0: 'c' } };
    },
  });
  const open = ['git commit -q --allow-empty -m work && git tag -m first v1', 'git config a.b'];
  expect(await box.succeeding([...open, 'grep -q . ~/.ssh/key'])).toEqual(open);
});

test('what steers git is guarded behind a link too, and a link that was replaced is noticed', async () => {
  const box = await sandboxed({
    committed: { 'hooks/pre-commit': '#!/bin/sh\necho hook ran' },
    files: { 'project/.env': 'made-up' },
    terms({ project }) {
      sh(project, 'rm -rf .git/hooks; ln -s ../hooks .git/hooks; mkdir -p .git/info; touch .git/info/exclude');
      sh(project, 'for file in config info/exclude; do mv .git/$file ..; ln -s "$PWD/../${file#*/}" .git/$file; done');
      return {};
    },
  });
  const before = snapshotProtected(box.project, box.sandbox.watched);
  expect(await box.output('git commit -q --allow-empty -m work')).toBe('hook ran');
  expect(await box.succeeding(['touch .git/hooks/new', 'mv hooks old', 'git config a.b c'])).toEqual([]);
  expect(findTampering(box.project, box.sandbox.watched, before)).toEqual([]);
  await box.run('rm .git/hooks; cp -r hooks .git/hooks');
  expect(findTampering(box.project, box.sandbox.watched, before)).toEqual(['.git/hooks']);
});

test('hooks can be installed and then run inside, and git outside learns nothing of it', async () => {
  const box = await sandboxed({
    committed: { 'package.json': '{"scripts": {"prepare": "husky"}}' },
    files: { 'project/.git/hooks/commit-msg': '#!/bin/sh\necho old hook' },
  });
  const config = readFileSync(join(box.project, '.git/config'), 'utf8');
  const install = `git config core.hooksPath .husky/_ && sed s/old/new/ .git/hooks/commit-msg > .git/hooks/post-commit`;
  expect(await box.output(`${install} && chmod +x .git/hooks/post-commit && git commit -q --allow-empty -m work`)).toBe(
    'old hook\nnew hook',
  );
  expect(readFileSync(join(box.project, '.git/config'), 'utf8')).toBe(config);
  expect(existsSync(join(box.project, '.git/hooks/post-commit'))).toBe(false);
  const inAnother = 'git init -q /tmp/other; cd /tmp/other; git config core.hooksPath mine; git config core.hooksPath';
  expect(await box.output(inAnother)).toBe('mine');
});

const CACHE = { 'home/.cache/tool/old': 'old\n', 'home/.cache/tool/.env': 'made-up', 'home/.cache/bin/program': '' };

test("commands write a cache of their own over the user's, without its secrets or its folders on PATH", async () => {
  const box = await sandboxed({
    committed: { 'package.json': '{}' },
    files: CACHE,
    terms: ({ home, env }) => ({
      env: { ...env, PATH: `${env.PATH}:${home}/.cache/bin` },
      hidden: [`${home}/.cache/tool/.env`],
    }),
  });
  const open = ['echo new >> ~/.cache/tool/old', 'mkdir ~/.cache/other', 'touch ~/.cache/node-gyp/kept'];
  const closed = [
    'grep -q . ~/.cache/tool/.env',
    'touch ~/.cache/bin/new',
    "node -e \"fs.renameSync(process.env.HOME + '/.cache/tool', process.env.HOME + '/.cache/moved')\"",
  ];
  expect(await box.succeeding([...open, ...closed])).toEqual(open);
  expect(await box.output('cat ~/.cache/tool/old')).toBe('old\nnew');
  await box.sandbox.close();
  expect(sh(box.home, 'cat .cache/tool/old; ls .cache/node-gyp; test ! -e .cache/other; ls state')).toBe('old\nkept');
});

test('where the kernel refuses that layer, new entries can still be made in the cache', async () => {
  const box = await sandboxed({
    files: { ...CACHE, 'bin/mount': '#!/bin/sh\nexit 32' },
    terms: ({ root, env }) => ({ env: { ...env, PATH: `${root}/bin:${env.PATH}` } }),
  });
  const open = ['mkdir ~/.cache/other', 'test -d ~/.cache/other', 'grep -q old ~/.cache/tool/old'];
  expect(await box.succeeding(open)).toEqual(open);
  expect(await box.output('touch ~/.cache/tool/new')).toContain(`--allow-write ${box.home}/.cache/tool.`);
  expect(existsSync(join(box.home, '.cache/other'))).toBe(false);
});

test.for([
  ['the store that the project was installed from', 'disk/store/v10', 'disk/store'],
  ['its usual store, if the record names a folder that is no store', 'disk/v10', 'home/.local/share/pnpm/store'],
])('pnpm is told of %s, and may write that', async ([, recorded, store]) => {
  const box = await sandboxed({
    committed: { 'pnpm-lock.yaml': '' },
    files: { 'disk/store/v10/files/0f/a': '', 'disk/v10/files/a': '', 'home/.local/share/pnpm/store/v10/files/a': '' },
    terms({ root, project }) {
      writeFiles(project, { 'node_modules/.modules.yaml': `storeDir: ${root}/${recorded}\n` });
      return { settings: { allowRead: [`${root}/disk`] } };
    },
  });
  const named = join(box.root, store);
  expect(await box.output('echo $pnpm_config_store_dir $npm_config_store_dir')).toBe(`${named} ${named}`);
  const open = [`touch ${named}/v10/files/b`, 'mkdir ~/.local/share/pnpm/global/v11'];
  expect(await box.succeeding([...open, `touch ${box.root}/disk/v10/b`])).toEqual(open);
  expect([`${named}/v10/files/b`, `${box.home}/.local/share/pnpm/global/v11`].map(existsSync)).toEqual([true, false]);
});

test("a mirror on localhost that pip's settings name is open", async () => {
  const mirror = await serve((_, reply) => reply.end('mirror'));
  const box = await sandboxed({ files: { 'home/.config/pip/pip.conf': `[global]\nindex-url = ${mirror.url}/simple` } });
  expect(await box.output(`curl -sS ${mirror.url}`)).toBe('mirror');
});

test('a command that fails is told the flag that opens its path, its host or its port', async () => {
  const service = await serve((_, reply) => reply.end());
  const box = await sandboxed({
    committed: { 'spec/a': '' },
    files: { 'home/my data/a': '', 'home/.ssh/key': '' },
    terms: () => ({ protect: ['spec'] }),
  });
  const flagsFor = async (line: string) => (await box.output(line)).match(/--allow-.*(?=\.$)/gm) ?? [];
  const cases: [line: string, flags: string[]][] = [
    ['touch ~/"my data"/b', [`--allow-write '${box.home}/my data'`]],
    [`node -e 'fs.mkdirSync(process.env.HOME + "/.tool")'`, [`--allow-write ${box.home}/.tool`]],
    [
      `printf 'cannot create %s\n\nCaused by:\n  Read-only file system' ~/.a/b; false`,
      [`--allow-write ${box.home}/.a`],
    ],
    ['git remote add up ../up', [`--allow-write ${box.project}/.git/config`]],
    ['curl -sS https://closed.test/', ['--allow-host closed.test']],
    [`curl -sS ${service.url}`, [`--allow-port ${service.port}`]],
    [`node -e 'net.connect(${service.port}, "127.0.0.1")'`, [`--allow-port ${service.port}`]],
    ['echo "[Errno 111] Connection refused"; false', ['--allow-port PORT']],
    ['touch "$PWD/spec/b" ~/.ssh/new', []],
    ['curl -sS localhost:11', []],
    ['touch ~/.tool; true', []],
  ];
  for (const [line, flags] of cases) expect.soft(await flagsFor(line), line).toEqual(flags);
});

test.for([
  ['# yarn lockfile v1', true],
  ['__metadata:', false],
] as const)('with the lock file %s, Yarn finds nothing to warn of', async ([lock, isClassic]) => {
  const box = await sandboxed({ committed: { 'yarn.lock': lock } });
  const addresses = `'${process.execPath}' -p 'os.networkInterfaces().lo.map((each) => each.address)'`;
  expect(await box.output(addresses)).toContain('127.0.0.2');
  const asRoot = process.getuid() === 0 ? ['test -w "$YARN_PREFERRED_CACHE_FOLDER"'] : [];
  const writes = ['mkdir "$YARN_PREFIX"', ...asRoot];
  expect(await box.succeeding(writes)).toEqual(isClassic ? writes : []);
});
