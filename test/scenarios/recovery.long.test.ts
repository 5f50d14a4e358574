import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { bash, DONE, gate, HANG, scenario } from '../support/scenario.js';

const steps = ({ recoveries }) => recoveries.map(({ action, outcome }) => `${action} ${outcome}`);
const QUICK = ['--stall-timeout', '5s'];

test("the nudge's echo is no progress: the whole ladder is climbed, and the work is kept", async () => {
  const s = await scenario({ script: [bash('touch work'), HANG] });
  const result = await s.run([...QUICK, '--model', 'first', '--fallback-model', 'second']);
  expect(result).toMatchObject({ exitCode: 4, reason: 'stalled', changes: { files: [{ path: 'work' }] } });
  expect(result.nextStep).toBe(`chaperone resume ${result.runId} --simplify`);
  expect(steps(result)).toEqual(['nudge failed', 'restart failed', 'restart_reduced failed']);
  const [first, last] = [s.model.requests[0], s.model.requests.at(-1)];
  expect([first.model, first.tools.includes('Agent')]).toEqual(['first', true]);
  expect([last.model, last.tools.includes('Agent')]).toEqual(['second', false]);
  expect(last.conversation).toContain('smaller step');
  expect(s.processes()).toEqual([]);
});

test('a silent tool inside its own timeout, and a long answer, are no stalls', async () => {
  async function* slowly() {
    for (let piece = 0; piece < 35; piece++) yield sleep(200, 'more words '.repeat(10));
  }
  const s = await scenario({ script: [bash('sleep 7; echo done', { timeout: 60_000 }), { text: slowly() }] });
  expect(await s.run(QUICK)).toMatchObject({ verdict: 'PASS', recoveries: [] });
});

test('an agent that is suspended during a call is restarted without waiting for the call', async () => {
  const s = await scenario({ script: [bash('touch begun; sleep 500', { timeout: 600_000 }), DONE] });
  const running = s.run(QUICK);
  await expect.poll(() => s.has('begun')).toBe(true);
  process.kill(s.view().agent.pid, 'SIGSTOP');
  expect([steps(await running), s.processes()]).toEqual([['nudge failed', 'restart recovered'], []]);
});

test('when there is no conversation to resume, one fresh start is told the task and the changes', async () => {
  const s = await scenario({ script: [bash('touch begun.txt'), HANG, DONE] });
  const running = s.run([], 'Paint the shed');
  await s.asked(2);
  const { pid } = s.view().agent;
  process.kill(pid, 'SIGSTOP');
  s.sh('rm -r ~/.claude/projects');
  process.kill(pid, 'SIGKILL');
  const result = await running;
  expect([result.verdict, steps(result)]).toEqual(['PASS', ['restart failed', 'fresh_start recovered']]);
  expect(s.told()[2]).toMatch(/Paint the shed[\s\S]*added: begun\.txt/);
});

test('an agent that keeps crashing fails', async () => {
  const s = await scenario({ script: [] });
  const result = await s.run(['--claude-arg', '--no-such-flag', '--restarts', '1']);
  expect(result).toMatchObject({
    exitCode: 1,
    reason: 'agent_exited',
    trigger: expect.stringContaining('--no-such-flag'),
  });
});

test('a compaction that outlasts the stall timeout is no stall', async () => {
  const hold = gate();
  const full = { ...bash('ls'), usage: { input: 95_000, output: 20 } };
  const s = await scenario({
    env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '100000' },
    script: [bash('true'), bash('pwd'), full, hold.before({ text: 'A summary.' }), DONE],
  });
  const running = s.run(['--stall-timeout', '6s']);
  await expect.poll(() => s.view()?.activity).toBe('compacting');
  const heartbeats = () => s.events().filter(({ type }) => type === 'heartbeat').length;
  const before = heartbeats();
  await expect.poll(heartbeats).toBeGreaterThanOrEqual(before + 3);
  hold.open();
  expect(await running).toMatchObject({ verdict: 'PASS', recoveries: [] });
});
