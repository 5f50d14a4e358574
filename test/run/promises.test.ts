// The promises of docs/architecture.md, each through a whole run with a fake agent.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { runFolder } from '../../src/journal/folders.js';
import { readJournal } from '../../src/journal/read.js';
import { steerRun } from '../../src/runs/steer.js';
import { fakeProject } from '../support/fake-agent.js';

const disk = vi.hoisted(() => ({ refuses: (_events: { type: string }[]) => false }));
vi.mock('../../src/journal/write.js', async (original) => {
  const real = await original<typeof import('../../src/journal/write.js')>();
  function openJournal(path: string) {
    const journal = real.openJournal(path);
    function append(events) {
      if (disk.refuses(events)) throw Object.assign(new Error('no space left'), { code: 'ENOSPC' });
      journal.append(events);
    }
    return { ...journal, append };
  }
  return { ...real, openJournal };
});
afterEach(() => {
  disk.refuses = () => false;
});

const ESCALATED = 'terraform apply';

test('a denied call is refused with advice, and an allowed one goes ahead', async () => {
  const answers = [];
  const result = await fakeProject().run(async (agent) => {
    answers.push(await agent.bash('sudo ls'), await agent.bash('ls'));
    await agent.stop();
  });
  expect(answers).toEqual([{ kind: 'deny', reason: expect.stringContaining('sudo ls') }, { kind: 'allow' }]);
  expect(result).toMatchObject({ verdict: 'PASS', decisions: { allowed: 1, denied: 1, escalated: 0 } });
});

test.each([
  ['stop', 'halt'],
  ['defer', 'deny'],
])('with --on-escalate %s, an escalated call does not run and the run does not pass', async (onEscalate, kind) => {
  const answers = [];
  const result = await fakeProject().run(
    async (agent) => {
      answers.push((await agent.bash(ESCALATED)).kind);
      await agent.stop();
    },
    { onEscalate },
  );
  expect([answers, result.verdict, result.reason]).toEqual([[kind], 'ESCALATE', 'policy']);
});

test('an approval given with a resume serves one call', async () => {
  const p = fakeProject();
  const { runId } = await p.run((agent) => agent.bash(ESCALATED));
  const answers = [];
  const result = await p.resume(
    runId,
    async (agent) => {
      answers.push((await agent.bash(ESCALATED)).kind);
      await agent.endReply();
      answers.push((await agent.bash(ESCALATED)).kind);
      await agent.stop();
    },
    { approve: true },
  );
  expect([answers, result.reason]).toEqual([['allow', 'halt'], 'policy']);
});

test('an approval of a held call serves that call alone', async () => {
  const p = fakeProject();
  const verdicts = ['approve', 'deny'] as const;
  let held = 0;
  const onEvent = (event, view) =>
    event.type === 'held' && steerRun(runFolder(p.state, view.started.runId), { action: verdicts[held++] });
  const answers = [];
  await p.run(
    async (agent) => {
      for (const _ of verdicts) answers.push((await agent.bash(ESCALATED)).kind);
      await agent.stop();
    },
    { onEscalate: 'wait' },
    { onEvent },
  );
  expect([answers, held]).toEqual([['allow', 'deny'], 2]);
});

test('a protected file that changed behind the gate withholds PASS, and the changed check is not run', async () => {
  const p = fakeProject({ 'check.sh': 'exit 1\n' });
  const result = await p.run(
    async (agent) => {
      await agent.bash('ls');
      writeFileSync(join(p.project, 'check.sh'), 'exit 0\n');
      await agent.stop();
    },
    { verify: 'flock lock sh check.sh' },
  );
  expect(result).toMatchObject({ verdict: 'ESCALATE', reason: 'tampered', trigger: 'check.sh', checks: [] });
});

test('a protected file that the checks themselves change withholds PASS', async () => {
  const p = fakeProject({ 'golden.txt': 'right\n' });
  const result = await p.run(
    async (agent) => {
      await agent.edit({ 'work.txt': 'done' });
      await agent.stop();
    },
    { verify: 'if [ -e work.txt ]; then echo wrong > golden.txt; fi', protect: 'golden.txt' },
  );
  expect(result).toMatchObject({ reason: 'tampered', trigger: 'golden.txt' });
});

test('a call is in the journal before the agent has its answer', async () => {
  const p = fakeProject();
  let runId = '';
  let journaled = [];
  await p.run(
    async (agent) => {
      await agent.bash('ls');
      journaled = [...readJournal(runFolder(p.state, runId))].filter(({ type }) => type === 'decision');
      await agent.stop();
    },
    {},
    { onEvent: (_event, view) => ({ runId } = view.started) },
  );
  expect(journaled).toMatchObject([{ call: 'ls', decision: 'allow' }]);
});

test('a call that cannot be journaled does not run, and the run ends', async () => {
  disk.refuses = (events) => events.some(({ type }) => type === 'decision');
  const answers = [];
  const result = await fakeProject().run(async (agent) => {
    answers.push((await agent.bash('ls')).kind);
    await agent.stop();
  });
  expect([answers, result.reason, result.decisions.allowed]).toEqual([['halt'], 'resources', 0]);
});

test('no change goes ahead before the baseline is taken', async () => {
  const types = [];
  const result = await fakeProject().run(
    async (agent) => {
      await agent.edit({ 'new.txt': 'text\n' });
      await agent.stop();
    },
    {},
    { onEvent: ({ type }) => types.push(type) },
  );
  expect(types.filter((type) => ['agent_started', 'baseline', 'decision'].includes(type))).toEqual([
    'agent_started',
    'baseline',
    'decision',
  ]);
  expect(result.changes.files).toMatchObject([{ path: 'new.txt', status: 'added' }]);
});
