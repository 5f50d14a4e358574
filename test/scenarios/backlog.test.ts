import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBacklog, runBacklog } from '../../src/index.js';
import { serveHere } from '../mcp/support.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { bash, claude, DONE, gate } from '../support/scenario.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { FLAGS, LIMIT, night, ONE, TWO } from './night.js';

test('a run outlives its killed coordinator, and resume takes it up', { timeout: LIMIT }, async () => {
  const [first, notices] = [gate(), join(tempDir(), 'notices')];
  const settings = JSON.stringify({
    notify: [{ command: ['sh', '-c', `echo "$CHAPERONE_NOTICE_TITLE" >> ${notices}`] }],
  });
  const place = await night(
    TWO,
    { 1: [first.before(bash('echo 1 > one')), bash('chaperone backlog stop'), DONE], 2: [bash('cp one two'), DONE] },
    { 'chaperone.yaml': settings },
  );
  const checkout = () => place.sh('git rev-parse HEAD; cksum .git/index; ls -A; cat TODO.md');
  const before = checkout();
  const coordinator = place.cli(['backlog', 'run', 'TODO.md', ...FLAGS]);
  await place.asked(1);
  expect((await place.cli(['backlog', 'resume'])).stderr).toContain('is running, in process');
  coordinator.kill('SIGKILL');
  await coordinator;
  const lost = await place.backlog('wait');
  expect(lost).toMatchObject({ state: 'lost', exitCode: 3, counts: { running: 1, waiting: 1 } });

  first.open();
  const result = await place.backlog('resume');
  expect(result).toMatchObject({ exitCode: 0, tasks: [{ runs: lost.tasks[0].runs }, { state: 'merged' }] });
  expect(place.events(result.tasks[0].runs[0])).toContainEqual(
    expect.objectContaining({ call: 'chaperone backlog stop', decision: 'deny' }),
  );
  expect(place.model.requests.at(-1).conversation).toMatch(/Write plainly.*- 1: Add one/s);
  expect(place.sh(`git log --format=%s main..${result.branch}; git show ${result.branch}:two`)).toBe(
    'Add two\nAdd one\n1\n',
  );
  expect([checkout(), readdirSync(join(place.state, 'worktrees'))]).toEqual([before, []]);
  expect(place.sh('git branch --format="%(refname:short)"')).toBe(`${result.branch}\nmain\n`);
  expect(readFileSync(notices, 'utf8')).toBe('Backlog TODO.md: FINISHED — 2 of 2 merged\n');
  await expect.poll(place.processes).toEqual([]);
});

test('a deferred call waits for a person, and a change to the settings reaches no later task', {
  timeout: LIMIT,
}, async () => {
  const loosen = () => {
    writeFileSync(join(place.project, 'chaperone.yaml'), 'policy: trusting');
    return bash('echo 1 > one');
  };
  const place = await night('- [ ] Deploy\n- [ ] Add two\n', {
    1: [loosen, bash('terraform apply'), DONE],
    2: [bash('echo 2 > two'), bash('terraform apply'), DONE],
  });
  const result = await runBacklog({
    file: 'TODO.md',
    cwd: place.project,
    env: place.env,
    jobs: 1,
    claude,
    verify: 'true',
    sandbox: false,
  });
  expect(result.tasks).toMatchObject([{ deferred: ['terraform apply'] }, { deferred: ['terraform apply'] }]);
  expect(place.ran()).toEqual([]);
  expect(await readBacklog(undefined, { cwd: place.project, env: place.env })).toEqual(result);
});

test('another agent starts and reads a backlog over MCP, on fixed terms', { timeout: LIMIT }, async () => {
  const place = await night(ONE, { 1: [bash('echo 1 > one'), DONE] });
  const server = await serveHere(place, { flags: { claude, verify: 'true', sandbox: false } });
  expect(await server.refusal('start_backlog', { list: 'tasks: [{task: a, verify: false}]' })).toMatch(
    /settings of its own/,
  );
  const { backlogId } = await server.call('start_backlog', { file: 'TODO.md' });
  expect(await server.call('wait_backlog', { seconds: 110 })).toMatchObject({
    backlogId,
    state: 'finished',
    tasks: [{ state: 'merged' }],
  });
  expect((await server.call('stop_backlog', { backlogId })).state).toBe('finished');
  expect((await server.call('get_backlog_diff', { task: '1' })).patch).toContain('+1');

  writeFiles(place.project, { 'chaperone.yaml': 'policy: trusting\n' });
  expect(await server.refusal('reply_to_task', { task: '1', message: 'More' })).toMatch(/changed since/);
  place.sh('rm chaperone.yaml');
  await server.call('drop_tasks', { tasks: ['1'] });
  expect(await server.call('wait_backlog', { seconds: 110 })).toMatchObject({ tasks: [{ state: 'dropped' }] });
});

test('a list on standard input is shown by --dry-run, and a bad one is exit 2', async () => {
  const input = JSON.stringify([
    { number: 2, title: 'Later', body: 'depends on #1' },
    { number: 1, title: 'First' },
  ]);
  const env = bareEnvironment();
  const shown = await chaperone(['backlog', 'run', '-', '--dry-run'], { input, env });
  expect(shown.stdout).toMatch(/GitHub issues.*\n {2}1 {2}First\n {2}2 {2}Later {2}\(needs 1\)\n/);
  const refused = await chaperone(['backlog', 'run', '-'], { input: '- [ ] a (depends on 7)', env });
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining('stdin:1: this task waits for "7"')]);
  expect(existsSync(join(env.HOME, '.local'))).toBe(false);
});

test('a question is answered and merged work is revised, each in its own conversation', {
  timeout: LIMIT,
}, async () => {
  const steps = {
    1: [bash('echo 1 > one'), { text: 'NOTES: I took digits.\n\nSTATUS: complete' }],
    2: [{ text: 'Bytes or entries?\n\nSTATUS: blocked' }],
    3: [bash('sed -i.old "s/\\[ ] Tick/[x] Tick/" TODO.md && rm TODO.md.old'), DONE],
  };
  const place = await night('- [ ] Add one\n- [ ] Add two\n- [ ] Tick\n', steps);
  const first = await place.backlog('run', 'TODO.md', ...FLAGS);
  expect(first).toMatchObject({
    exitCode: 3,
    tasks: [
      { notes: ['I took digits.'] },
      { state: 'escalated', question: 'Bytes or entries?' },
      { state: 'unchanged' },
    ],
  });

  steps[2] = [bash('echo entries > two'), DONE];
  expect((await place.backlog('reply', '2', 'Entries')).tasks[1]).toMatchObject({ state: 'merged', question: null });
  expect(place.model.requests.at(-1).conversation).toMatch(/Bytes or entries\?.*Entries/s);

  steps[1] = [bash('echo more >> one'), DONE];
  const revised = await place.backlog('reply', '1', 'Add', 'a', 'word');
  expect(place.model.requests.at(-1).conversation).toMatch(/I took digits.*Add a word/s);
  expect(revised.tasks[0]).toMatchObject({
    state: 'merged',
    notes: expect.arrayContaining(['Before a reply: I took digits.']),
  });
  expect(place.sh(`git log --format=%s main..${first.branch}; git show ${first.branch}:one`)).toBe(
    'Add two\nAdd one\n1\nmore\n',
  );
  expect(await place.backlog('drop', '3')).toMatchObject({ exitCode: 0, counts: { merged: 2, dropped: 1 } });
});
