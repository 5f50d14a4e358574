import { expect, test } from 'vitest';
import { inTerminal } from '../support/person.js';
import { bash, DONE, gate, HANG, scenario } from '../support/scenario.js';

test('-i passes, refuses or asks, never ends by itself, and gives the verdict when the person leaves', async () => {
  const s = await scenario({
    script: [bash('touch a'), bash('sudo ls'), bash('frobnicate'), bash('kubectl apply'), { text: 'Over to you.' }],
  });
  const person = inTerminal(s, s.runArgs(['-i', '--verify', 'ls a', '--max-denials', '1']).slice(0, -2));
  await person.says('Get going');
  await person.sees(/frobnicate[\s\S]*Do you want to proceed/);
  expect([s.view().activity, s.view().started.deadline]).toEqual(['waiting_for_person', null]);
  await person.presses('\r', /╌\n frobnicate\n╌|^ {3}frobnicate$/m);
  await person.presses('\x1b', /╌\n kubectl apply\n╌|^ {3}kubectl apply$/m);
  await person.says('Leave that');
  await person.sees(/Over to you/);
  person.resize(70, 30);
  await person.sees(/^─{70}$/m);
  await person.says('/exit');

  expect(await person.exitCode()).toBe(0);
  expect(person.screen()).toMatch(/PASS/);
  expect(await person.isRestored()).toBe(true);
  expect(s.ran()).toEqual(['frobnicate']);
  expect(s.told()[0]).toContain('Chaperone supervises this session');
  expect((await s.json(['report'])).data).toMatchObject({
    decisions: { allowed: 1, denied: 1, escalated: 2 },
    warnings: expect.arrayContaining([expect.stringContaining('denied')]),
  });
});

test('attach shows the screen as it stands and leaves the run going; nothing is typed over a person', async () => {
  const hold = gate();
  const s = await scenario({ script: [{ text: 'Earlier words.', ...bash('ls') }, HANG, hold.before(DONE)] });
  const id = await s.detach();
  await s.asked(2);
  const person = inTerminal(s, ['attach']);
  await person.sees(/Earlier words/);
  await person.answers('a draft', /❯\sa draft/);
  await s.cli(['nudge']);
  await person.answers(' goes on', /❯\sa draft goes on$/m);
  expect(s.model.requests).toHaveLength(2);

  person.types('\x1d');
  expect([await person.exitCode(), await person.isRestored()]).toEqual([0, true]);
  await s.asked(3);
  const second = inTerminal(s, ['attach', id]);
  await second.sees(/Chaperone interrupted you/);
  hold.open();
  expect(await second.exitCode()).toBe(0);
  expect(second.screen()).toContain('PASS');
});

test('pause, send, resume, restart and stop work from another terminal', async () => {
  const hold = gate();
  const s = await scenario({ script: [hold.before(bash('touch a')), HANG] });
  await s.detach();
  await s.asked(1);
  expect((await s.json(['pause'])).data.state).toBe('paused');
  hold.open();
  await expect.poll(() => s.view().activity).toBe('waiting_for_person');
  await s.cli(['send', 'Use blue paint']);
  expect(await s.cli(['approve'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no call is waiting'),
  });
  expect(s.has('a')).toBe(false);

  expect((await s.json(['resume'])).data.state).toBe('running');
  await s.asked(2);
  expect([s.has('a'), s.told()[1]]).toEqual([true, expect.stringContaining('Use blue paint')]);
  const following = s.cli(['logs', '-f']);
  await s.cli(['restart']);
  await s.asked(3);
  expect((await s.json(['stop'])).data).toMatchObject({ state: 'ended', reason: 'interrupted' });
  expect((await following).stdout).toContain('verdict: ESCALATE (interrupted)');
  expect(await s.cli(['pause'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('has ended') });
});

test('a message that comes during the checks is acted on before the verdict', async () => {
  const s = await scenario({ script: [DONE, bash('touch asked-for'), DONE] });
  await s.detach(['--verify', 'until [ -e go ]; do sleep 0.05; done']);
  await expect.poll(() => s.view().stage).toBe('verify');
  await s.cli(['send', 'One more thing']);
  s.sh('touch go');
  expect([(await s.json(['wait'])).data.verdict, s.has('asked-for')]).toEqual(['PASS', true]);
});
