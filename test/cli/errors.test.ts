import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { repositoryWith } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';

/** Each fault strikes when the command looks for its folder. */
test.each([
  ['thrown', "throw new TypeError('it broke')"],
  ['thrown in a callback', "process.nextTick(() => { throw new TypeError('it broke'); })"],
  ['in a promise that nothing awaits', "Promise.reject(new TypeError('it broke'))"],
])('an unexpected error that is %s ends in one message and exit code 3', async (_how, fault) => {
  const cwd = tempDir({
    'fault.cjs': `const { realpathSync } = require('fs'), { native } = realpathSync;
      realpathSync.native = (...args) => { ${fault}; return native(...args); };`,
  });
  const env = { ...bareEnvironment(), NODE_OPTIONS: `--require ${join(cwd, 'fault.cjs')}` };
  const stderr = 'chaperone: unexpected error: TypeError: it broke';
  expect(await chaperone(['list'], { cwd, env })).toMatchObject({ exitCode: 3, stderr });
});

test('a failure of git is not taken for a clean checkout', async () => {
  const cwd = repositoryWith({ 'TODO.md': '- [ ] a\n' });
  writeFiles(cwd, { '.git/index': 'not an index' });
  const { exitCode, stderr } = await chaperone(['backlog', 'run', 'TODO.md', '--verify', 'true', '--no-sandbox'], {
    cwd,
  });
  expect(exitCode).toBe(3);
  expect(stderr).toMatch(/^chaperone: [^\n]*index[^\n]*$/);
});

test('a message that quotes a file holds no command for a CI system', async () => {
  const cwd = tempDir({ 'TODO.md': '| Task | Status |\n|-|-|\n| a | ##[error]b |\n' });
  const { stderr } = await chaperone(['backlog', 'run', 'TODO.md', '--dry-run'], { cwd });
  expect(stderr).toContain('"## [error]b" is no state');
});
