import { expect, test } from 'vitest';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { tempDir, writeFiles } from '../support/temp.js';

const jsonLines = (...values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

test.each([
  [['ls | head'], 0],
  [['git', '-C', 'a', 'push'], 1],
  [['git', 'commit', '-m', 'a; git push'], 0],
  [['kubectl get pods'], 3],
  [[], 2],
])('check %j exits %i', async (words, exitCode) => {
  expect(await chaperone(['policy', 'check', '--', ...words], { cwd: tempDir() })).toMatchObject({ exitCode });
});

test('check --stdin answers every line, by the policy in the settings', async () => {
  const input = `${jsonLines({ tool_name: 'Bash', tool_input: { command: 'npm test' } })}junk\n`;
  const cwd = tempDir({ 'chaperone.yaml': 'policy: strict' });
  const { stdout, exitCode } = await chaperone(['policy', 'check', '--stdin'], { cwd, input });
  expect(stdout.split('\n').map((line) => JSON.parse(line).decision)).toEqual(['escalate', 'deny']);
  expect(exitCode).toBe(0);
});

test.each([
  ['verify: ./check.sh', 'echo x > check.sh'],
  ['policy: command_policy', 'npm test'],
])('with %j, check denies %j as a run would', async (settings, command) => {
  const cwd = tempDir({ 'chaperone.yaml': settings, 'check.sh': '' });
  expect(await chaperone(['policy', 'check', '--', command], { cwd })).toMatchObject({ exitCode: 1 });
});

test('lint names a dead rule by its line', async () => {
  const cwd = tempDir({ 'p.yaml': 'allow: [ls]\ndeny: [ls]' });
  const result = await chaperone(['policy', 'lint', '--policy', 'p.yaml'], { cwd });
  expect(result).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('allow: ls (p.yaml:1) can never win') });
});

test('the rules that replay prints for a transcript allow what the default denied', async () => {
  const cwd = tempDir();
  const entries = ['ls', 'docker ps -a', 'docker ps', 'node -e 1', 'git push'].map((command, id) => ({
    cwd,
    message: { content: [{ type: 'tool_use', id: `t${id}`, name: 'Bash', input: { command } }] },
  }));
  writeFiles(cwd, { 't.jsonl': `{"tool_use\nnull\n${jsonLines(...entries, entries[0])}` });
  const { stdout } = await chaperone(['policy', 'replay', 't.jsonl'], { cwd });
  expect(stdout).toContain('5 calls: 1 allowed, 4 denied, 0 escalated');
  writeFiles(cwd, { 'p.yaml': `extends: balanced\n${stdout.slice(stdout.indexOf('# These'))}` });
  const again = await chaperone(['policy', 'replay', 't.jsonl', '--policy', 'p.yaml', '--json'], { cwd });
  expect(JSON.parse(again.stdout)).toMatchObject({ refused: [{ call: 'git push' }], suggestions: [] });
});

test('replay reads a run, and counts a repeated request once', async () => {
  const cwd = tempDir();
  const call = { type: 'call', at: 2, tool: 'Bash', input: { command: 'git push' }, cwd, key: 'k' };
  const events = [
    { type: 'started', at: 1, format: 1, workspace: cwd },
    { ...call, via: 'hook' },
    { ...call, via: 'permission' },
  ];
  const state = tempDir({ 'runs/20250101-000000-abcd/journal.jsonl': jsonLines(...events) });
  const env = { ...bareEnvironment(), CHAPERONE_HOME: state };
  const { stdout } = await chaperone(['policy', 'replay', '2025'], { cwd, env });
  expect(stdout).toContain('1 call: 0 allowed, 1 denied');
});
