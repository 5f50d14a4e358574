import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openState } from '../release/state.js';
import { AWKWARD } from '../report/support.js';
import { event, held, runStore } from '../support/journals.js';
import { writeFiles } from '../support/temp.js';
import { boardOf, serveBoard } from './support.js';

async function open(all = false) {
  const stored = openState();
  const { url, read, post } = await boardOf(stored.project, stored.env, all);
  const state = join(stored.env.HOME, '.local/state/chaperone');
  return { ...stored, state, url, token: new URL(url).pathname.split('/')[1], read, post };
}

const statusOf = (url: string | URL, options = {}) =>
  new Promise((resolve) => request(url, options, (response) => resolve(response.resume().statusCode)).end());

test('everything needs the token, and no other site gets an answer', async () => {
  const { url, runs, token } = await open();
  const { origin, port, hostname } = new URL(url);
  expect(hostname).toBe('127.0.0.1');
  for (const path of ['', '?live', `runs/${runs.passed}`, 'actions', `reports/${runs.passed}`]) {
    for (const key of ['', `${'0'.repeat(token.length)}/`]) expect(await statusOf(`${origin}/${key}${path}`)).toBe(403);
  }
  expect(await statusOf(url, { headers: { origin } })).toBe(200);
  for (const headers of [{ host: `other.example:${port}` }, { origin: 'http://other.example' }, { origin: 'null' }]) {
    expect(await statusOf(url, { headers })).toBe(403);
    expect(await statusOf(`${url}actions`, { headers, method: 'POST' })).toBe(403);
  }
  expect(await statusOf(`${url}actions`)).toBe(405);
});

test('a stored report is served apart, under a key that opens nothing else', async () => {
  const { url, runs, token, read } = await open();
  const [, address, key] = /<iframe.*? src="(\/(\w+)\/.*?)"/.exec(await read(`runs/${runs.passed}`));
  expect(address).not.toContain(token);
  const response = await fetch(new URL(address, url));
  expect(await response.text()).toContain('PASS');
  expect(response.headers.get('content-security-policy')).toMatch(/^sandbox allow-scripts; default-src 'none'/);
  for (const path of ['', 'actions', `reports/${runs.failed}`])
    expect(await statusOf(new URL(`/${key}/${path}`, url))).toBe(403);
});

test('what needs a person comes first, in full and as text', async () => {
  const { state, project, runs, read } = await open();
  const command = `echo ${'word '.repeat(1000)}; kubectl delete pod x`;
  runStore(state, project)(
    1,
    [
      event(1, 'call', { request: 7, tool: 'Bash', input: { command } }),
      event(1, 'held', { callId: 7, kind: 'approval', call: `${command.slice(0, 1999)}…`, reason: AWKWARD }),
    ],
    { task: AWKWARD },
  );
  const [needs, rest] = (await read()).split('id="ended"');
  expect(needs).toContain(command);
  expect(needs).not.toContain('<img');
  for (const id of [runs.escalated, runs.worktree]) expect(needs).toContain(`run-${id}`);
  for (const id of [runs.passed, runs.failed]) expect(rest).toContain(`run-${id}`);
});

test.each(['worktree', 'project'])('a run that passed does not ask to be merged once its %s is gone', async (gone) => {
  const { state, project, runs, read } = await open(true);
  rmSync(gone === 'project' ? project : join(state, 'worktrees', runs.worktree), { recursive: true });
  const [needs, rest] = (await read()).split('id="ended"');
  expect([needs, rest].map((part) => part.includes(`run-${runs.worktree}`))).toEqual([false, true]);
});

test.each([false, true])("another project's run, with --all %s", async (all) => {
  const { state, read, post } = await open(all);
  runStore(state, '/elsewhere')(1, held(1), { runId: 'other' });
  expect((await read()).includes('held-other')).toBe(all);
  expect(await post({ action: 'stop', id: 'other' })).toMatch(all ? /^400 run other has ended/ : /^400 .*no such run/);
});

test('a bad action is refused with its reason', async () => {
  const { runs, post } = await open();
  expect(await post({ action: 'follow-up', id: runs.passed, text: ' ' })).toBe('400 write a message first');
  expect(await post({ action: 'merge', id: runs.failed, branch: 'main' })).toMatch(/^400 .*(worktree|did not pass)/);
  for (const body of [null, { action: 'undo', id: runs.passed }, { action: 'approve', id: runs.passed }]) {
    expect(await post(body)).toMatch(/^400 Invalid/);
  }
});

test('a process of a run cannot start a board', async () => {
  const { cli, env } = openState();
  const { exitCode, stdout, stderr } = await cli(['board'], { env: { ...env, CHAPERONE_RUN_abc: '1' } });
  expect([exitCode, stdout]).toEqual([2, '']);
  expect(stderr).toContain('only a person');
});

test('the command leaves its token in no file, and ends on a signal', async () => {
  const { cli, root, runs } = openState();
  const { url, board } = await serveBoard(cli);
  const token = new URL(url).pathname.split('/')[1];
  expect((await fetch(`${url}runs/${runs.detached}`)).status).toBe(200);
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).map((path) => join(root, path));
  if (process.platform === 'linux') files.push(...['cmdline', 'environ'].map((name) => `/proc/${board.pid}/${name}`));
  const telling = files.filter(
    (path) => statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes(token),
  );
  expect(telling).toEqual([]);

  // This signal would open Node's debugger, which says so on stderr.
  board.kill('SIGUSR1');
  const busy = await cli(['board', '--port', new URL(url).port]);
  expect([busy.exitCode, busy.stderr]).toEqual([2, expect.stringContaining('EADDRINUSE')]);
  board.kill('SIGINT');
  expect(await board).toMatchObject({ exitCode: 0, stderr: '' });
});

test('a run that cannot be read is named, and hides no other', async () => {
  const { state, runs, read } = await open();
  writeFiles(state, { 'runs/newer/journal.jsonl': '{"type":"started","at":1,"format":999}\n' });
  const page = await read();
  expect(page).toMatch(/Run newer cannot be read: .*upgrade Chaperone/i);
  expect(page).toContain(runs.passed);
});
