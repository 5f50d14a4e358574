import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { ModelRequest, Step } from '../../src/demo/model.js';
import { readBacklog, runBacklog } from '../../src/index.js';
import { serveHere } from '../mcp/support.js';
import { runAction } from '../report/workflow.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { apiError, bash, claude, DONE, gate, HANG, scenario } from '../support/scenario.js';
import { tempDir, writeFiles } from '../support/temp.js';

const TWO = '# Notes\n\nWrite plainly.\n\n- [ ] Add one\n- [ ] Add two (depends on 1)\n';
const ONE = '- [ ] Add one\n';
const FLAGS = ['--claude', claude, '--verify', 'true', '--no-sandbox'];
const NO_CREDIT = apiError(400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.');
const LIMIT = 300_000;

/** A script for each task, by its id. The last step repeats. */
function byTask(scripts: Record<string, Step[]>): Step[] {
  const next = (request: ModelRequest) => {
    const steps = scripts[/This is task (\S+)/.exec(request.conversation)[1]];
    const step = steps.length > 1 ? steps.shift() : steps[0];
    return typeof step === 'function' ? step(request) : step;
  };
  return [next];
}

async function night(list: string, scripts: Record<string, Step[]>, files = {}) {
  const place = await scenario({ script: byTask(scripts), files: { 'TODO.md': list, ...files } });
  async function backlog(...args: string[]) {
    const { exitCode, stdout, stderr } = await place.cli(['backlog', ...args, '--json']);
    expect(stdout, String(stderr)).not.toBe('');
    return { ...JSON.parse(String(stdout)), exitCode, stderr };
  }
  return { ...place, backlog };
}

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

test('a stop, a billing fault and the budget each pause a task, which goes on with its work', {
  timeout: LIMIT,
}, async () => {
  const costly = { ...bash('echo 2 >> one'), usage: { input: 1000, output: 100_000 } };
  const steps = [bash('echo 1 > one'), HANG];
  const place = await night(ONE, { 1: steps });
  const { backlogId } = await place.backlog('run', 'TODO.md', '--detach', '--max-total-cost', '0.5', ...FLAGS);
  await place.asked(2);
  expect(await place.backlog('wait', '--for', '1ms')).toMatchObject({ state: 'running', exitCode: 5 });
  expect(await place.backlog('stop', backlogId.slice(0, 6))).toMatchObject({
    state: 'stopped',
    counts: { waiting: 1 },
  });

  steps.splice(0, 9, NO_CREDIT);
  expect(await place.backlog('resume')).toMatchObject({
    state: 'paused',
    exitCode: 3,
    counts: { waiting: 1 },
    holdUp: expect.stringContaining('credit'),
  });
  steps.splice(0, 9, costly, HANG);
  const spent = await place.backlog('resume');
  expect(spent).toMatchObject({ state: 'out_of_budget', counts: { waiting: 1 } });
  steps.splice(0, 9, DONE);
  const result = await place.backlog('resume', '--max-total-cost', '50');
  expect(result).toMatchObject({ exitCode: 0, counts: { merged: 1 } });
  expect(result.usage.costUsd, 'what an earlier run cost is counted once').toBeCloseTo(spent.usage.costUsd, 1);
  expect(place.sh(`git show ${result.branch}:one`)).toMatch(/^1\n/);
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

test('a run that a person finishes is merged by the next resume', { timeout: LIMIT }, async () => {
  const steps = [bash('echo 1 > one'), bash('terraform apply'), DONE];
  const place = await night(ONE, { 1: steps });
  const first = await place.backlog('run', 'TODO.md', '--on-escalate', 'stop', ...FLAGS);
  const [{ runs, nextStep }] = first.tasks;
  expect([first.exitCode, nextStep]).toEqual([
    3,
    `chaperone resume ${runs[0]} --approve && chaperone backlog resume ${first.backlogId}`,
  ]);
  steps.unshift(bash('terraform apply'));
  const { runId } = (await place.json(['resume', runs[0], '--approve'])).data;
  expect(await place.backlog('resume')).toMatchObject({
    exitCode: 0,
    tasks: [{ state: 'merged', runs: [runs[0], runId] }],
  });
  expect([place.ran(), readdirSync(join(place.state, 'worktrees'))]).toEqual([['terraform apply'], []]);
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

test('the action works through a list, and hands on its branch and reports', { timeout: LIMIT }, async () => {
  const place = await night(ONE, { 1: [bash('echo 1 > one'), DONE] });
  const inputs = { backlog: 'TODO.md', verify: 'true', claude, args: '--no-sandbox\n--into=night' };
  const env = { ...place.env, RUNNER_TEMP: tempDir() };
  const { exitCode, log, outputs, summary } = await runAction({ workspace: place.project, inputs, env });
  expect(exitCode, log).toBe(0);
  expect(outputs).toMatchObject({ verdict: 'PASS', reason: 'finished', branch: 'night' });
  expect(summary).toContain('1 of 1 merged');
  expect(readdirSync(outputs.artifacts).sort()).toEqual(['backlog-junit.xml', 'backlog.json', 'backlog.md']);

  // The next job has a fresh state folder, and knows the task by its commit alone.
  const next = ['backlog', 'run', 'TODO.md', '--dry-run', '--base', 'night'];
  const { stdout } = await chaperone(next, { cwd: place.project, env: bareEnvironment() });
  expect(stdout).toContain('Add one  (its work is in night)');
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

test('corrected settings reach a begun task, and the worktrees leave no dependencies', { timeout: LIMIT }, async () => {
  const files = { '.gitignore': 'node_modules/\nlog/\n', 'chaperone.yaml': 'setup: exit 7\nfixRounds: 0\n' };
  const scripts = {
    1: [bash('cp .kiro/specs/a/design.md one'), NO_CREDIT, DONE],
    2: [bash('touch broken'), DONE],
  };
  const place = await night('', scripts, files);
  writeFiles(place.project, {
    '.kiro/specs/a/tasks.md': '- [ ] 1. Add one\n  - _Requirements: 1.1_\n- [ ] 2. Break it\n',
    '.kiro/specs/a/design.md': 'designed\n',
    'node_modules/a/index.js': '',
  });
  const check = 'mkdir -p log && date >> log/test.out && test ! -e broken';
  const flags = ['--claude', claude, '--no-sandbox', '--verify', check];
  const faulty = await place.backlog('run', '.kiro/specs/a/tasks.md', ...flags, '--no-rehearsal');
  expect(faulty).toMatchObject({ state: 'paused', exitCode: 3, fault: { output: expect.stringContaining('exit 7') } });
  expect(faulty.tasks.map(({ runs }) => runs.length)).toEqual([1, 0]);
  expect(await place.backlog('resume', '--setup', 'true', '--rehearsal')).toMatchObject({
    state: 'paused',
    fault: null,
  });

  const corrected = ['--setup', 'mkdir -p log; touch log/set-up', '--verify', `${check} && test -e log/set-up`];
  const { tasks, branch } = await place.backlog('resume', ...corrected);
  expect(tasks).toMatchObject([{ state: 'merged' }, { state: 'failed' }]);
  expect(place.sh(`git diff --name-only HEAD ${branch}; git show ${branch}:one`)).toBe('one\ndesigned\n');
  const kept = [...place.sh('git worktree list --porcelain').matchAll(/^worktree (.*)/gm)].slice(1);
  expect(kept.map(([, path]) => ['broken', 'node_modules'].map((name) => existsSync(join(path, name))))).toEqual([
    [true, false],
  ]);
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
