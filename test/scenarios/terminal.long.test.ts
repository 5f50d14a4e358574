import { expect, test } from 'vitest';
import { inTerminal } from '../support/person.js';
import { bash, DONE, gate, HANG, scenario } from '../support/scenario.js';

test('a terminal shows live progress', async () => {
  const hold = gate();
  const s = await scenario({
    script: [bash('sudo ls'), bash('until [ -e go ]; do sleep 0.1; done'), hold.before(DONE)],
  });
  const person = inTerminal(s, s.runArgs());
  await person.sees(/implement · \d+s · 1 allowed, 1 denied.* · until \[ -e go \]/);
  s.sh('touch go');
  hold.open();
  expect(await person.exitCode()).toBe(0);
  expect(person.screen()).toMatch(/denied: sudo ls[\s\S]*PASS — Do the task/);
  expect(person.screen()).not.toContain('1 allowed, 1 denied');
});

test.each([
  ['the supervisor is told to end', (view) => process.kill(view.started.supervisor.pid, 'SIGTERM'), 3],
  ['the agent is killed', (view) => process.kill(view.agent.pid, 'SIGKILL'), 1],
])('-i restores the terminal when %s', async (_name, end, exitCode) => {
  const s = await scenario({ script: [HANG] });
  const person = inTerminal(s, s.runArgs(['-i']));
  await s.asked(1);
  end(s.view());
  expect([await person.exitCode(), await person.isRestored()]).toEqual([exitCode, true]);
});
