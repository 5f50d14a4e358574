import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

const OK = ['--verify', 'true', 'task'];

test.each([
  [['--verify', 'true'], {}, 'no task'],
  [['--verify', 'true', '  '], {}, 'no task'],
  [['task'], {}, 'no checks'],
  [['-C', 'nowhere', ...OK], {}, 'no such folder'],
  [['--timeout', '5', ...OK], {}, '--timeout'],
  [['--fix-rounds', '-1', ...OK], {}, '--fix-rounds'],
  [['--on-escalate', 'wiat', ...OK], {}, 'wait'],
  [['--no-verify', ...OK], {}, 'contradict'],
  [['--verify', 'true', '-f', 'task.md'], {}, 'no such file'],
  [['--verify', 'true', '-f', 'task.md'], { 'task.md': 'x'.repeat(2 ** 20 + 1) }, '1 MB'],
  [OK, { 'chaperone.yaml': 'strict: true\ntimeuot: 5m\n' }, 'chaperone.yaml:2'],
  [['--detach', ...OK], { 'policies/command_policy.yaml': 'alow: [ls]\n' }, 'command_policy.yaml:1'],
  [['--claude-arg', '--dangerously-skip-permissions', ...OK], {}, 'disarm'],
  [['--claude-arg=--settings=x.json', ...OK], {}, 'disarm'],
  [['--auth', 'key', ...OK], {}, 'ANTHROPIC_API_KEY'],
  [['--worktree', ...OK], {}, 'git repository'],
  [['-i', ...OK], {}, 'needs a terminal'],
])('%j is refused with one message, before anything starts', async (args, files, message) => {
  const cwd = tempDir(files);
  const before = readdirSync(cwd);
  const env = bareEnvironment();
  const { exitCode, stdout, stderr } = await chaperone(['run', '--claude', './no-agent', ...args], { cwd, env });
  expect({ exitCode, stdout, stderr }).toEqual({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringMatching(/^chaperone: .*$/),
  });
  expect(stderr).toContain(message);
  expect(readdirSync(cwd)).toEqual(before);
});

test.each([['wait'], ['report', 'abc'], ['stop', '../x'], ['resume']])(
  '%s says so when there is no such run',
  async (...args) => {
    expect(await chaperone(args, { cwd: tempDir() })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('no run'),
    });
  },
);
