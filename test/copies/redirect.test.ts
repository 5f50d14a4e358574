import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findAliases } from '../../src/copies/aliases.js';
import { commandIn, environmentIn, redirector } from '../../src/copies/copy.js';
import { tempDir } from '../support/temp.js';

test.each([
  ['cd /app && /app/bin/x', 'cd /copy && /copy/bin/x'],
  ['cc -I/app/include "/app"', 'cc -I/copy/include "/copy"'],
  ['file:///app/a sqlite:////app/db', 'file:///copy/a sqlite:////copy/db'],
  ['/apple /app.git /app-2 /usr/app ./app postgres://app https://example.com/app', undefined],
])('in %s, only whole paths are redirected', (text, redirected = text) => {
  expect(redirector([{ from: '/app', to: '/copy' }])(text)).toBe(redirected);
});

test('a path in a copy that lies inside its original stays', () => {
  const redirect = redirector([{ from: '/app', to: '/app/state/copy' }]);
  expect(redirect(redirect('/app/src'))).toBe('/app/state/copy/src');
});

const copyOf = (original: string, root: string) => ({
  original,
  aliases: [],
  root,
  workspace: root,
  adopted: [],
  variables: {},
});

test('a check may name the project from the home folder', () => {
  const line = `~/app/a $HOME/app/b \${HOME}/app/c ~/apple`;
  expect(commandIn(copyOf('/home/me/app', '/copy'), line, { HOME: '/home/me' })).toBe(
    '/copy/a /copy/b /copy/c ~/apple',
  );
});

test("every variable is redirected, but for the user's own and for what the copy lacks", () => {
  const [original, root] = [tempDir({ 'bin/a': '', 'huge/a': '' }), tempDir({ 'bin/a': '' })];
  const env = { PATH: `${original}/bin:/bin`, DATA: `${original}/huge`, OUT: `${original}/new`, HOME: original };
  expect(environmentIn(copyOf(original, root), env)).toEqual({ ...env, PATH: `${root}/bin:/bin`, OUT: `${root}/new` });
});

test('a URL in a variable or a check is no other path of the folder in which the user stands', () => {
  const usage = { checks: ['curl http://localhost/ //'], env: { REGISTRY: 'https://example.com/npm/' } };
  expect(findAliases(realpathSync('.'), usage)).toEqual([]);
});
