import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { serveHere } from './support.js';

const placeWith = (files = {}) => ({ project: tempDir(files), env: bareEnvironment() });

test('offers its tools, and says which of them only read', async () => {
  const { tools } = await serveHere(placeWith());
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]))).toEqual({
    start_run: false,
    start_backlog: false,
    wait_backlog: true,
    stop_backlog: false,
    reply_to_task: false,
    drop_tasks: false,
    update_backlog: false,
    get_backlog_diff: true,
    wait_run: true,
    get_run: true,
    list_runs: true,
    answer_run: false,
    send_message: false,
    stop_run: false,
    check_command: true,
    follow_up_run: false,
    get_diff: true,
  });
  expect(tools[1].inputSchema.properties?.seconds).toMatchObject({ default: 45 });
});

test.each([
  [{ policy: 'trusting' }, /policy/],
  [{ verify: ['true'] }, /verify/],
  [{ strict: false }, /strict/],
  [{ onEscalate: 'wait' }, /onEscalate/],
  [{ setup: 'true', claudeArg: ['--bare'], cwd: '/' }, /setup.*claudeArg.*cwd/],
  [{ worktree: false }, /gives every run a worktree/],
  [{ timeout: '11m' }, /at most 10m/],
  [{ timeout: '5' }, /expected a duration/],
  [{ model: 'opus' }, /use the model haiku/],
  [{ model: '--bare' }, /model/],
  [{ task: ' \n' }, /must not be blank/],
])('start_run refuses %j', async (wishes, message) => {
  const flags = { verify: 'false', worktree: true, timeout: '10m', model: 'haiku' };
  const server = await serveHere(placeWith(), { flags });
  expect(await server.refusal('start_run', { task: 'Do it', ...wishes })).toMatch(message);
  expect(await server.call('list_runs')).toEqual({ runs: [], total: 0 });
});

test('start_run says so when there are no checks', async () => {
  const server = await serveHere(placeWith());
  expect(await server.refusal('start_run', { task: 'Do it' })).toMatch(/no checks/);
});

test('after an edit, start_run refuses and check_command keeps to the policy of the start', async () => {
  const place = placeWith({
    'chaperone.yaml': 'policy: own.yaml\nverify: ./check.sh\n',
    'own.yaml': 'extends: balanced\n',
  });
  const server = await serveHere(place);
  writeFiles(place.project, { 'own.yaml': 'extends: balanced\nallow:\n  - command: frobnicate\n' });
  expect(await server.refusal('start_run', { task: 'Do it' })).toMatch(
    /changed since this server started: own\.yaml\./,
  );
  const decide = async (command: string) => (await server.call('check_command', { command })).decision;
  const commands = ['frobnicate', 'touch made', 'kubectl apply -f .', 'echo true > check.sh'];
  expect(await Promise.all(commands.map(decide))).toEqual(['deny', 'allow', 'escalate', 'deny']);
  expect(existsSync(join(place.project, 'made'))).toBe(false);
});

test.each(['get_run', 'wait_run', 'stop_run'])('%s refuses an unknown run', async (name) => {
  const server = await serveHere(placeWith());
  expect(await server.refusal(name, { runId: '../..' })).toMatch(/no run named/);
});

test('a server inside a supervised run neither starts nor steers', async () => {
  const { project, env } = placeWith();
  const server = await serveHere({ project, env: { ...env, CHAPERONE_RUN_0123456789ab: '1' } });
  expect(await server.refusal('start_run', { task: 'Do it' })).toMatch(/inside a supervised run/);
  expect(await server.refusal('answer_run', { runId: '0123', callId: 1, answer: 'approve' })).toMatch(/inside a/);
});

test('broken settings end the command before it serves', async () => {
  const result = await chaperone(['mcp'], { cwd: tempDir({ 'chaperone.yaml': 'strict: perhaps\n' }) });
  expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining('chaperone.yaml:1') });
});
