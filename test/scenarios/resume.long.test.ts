import { expect, test } from 'vitest';
import { inTerminal } from '../support/person.js';
import { bash, DONE, HANG, scenario } from '../support/scenario.js';

test('resume --fresh hands over to a new conversation, and --simplify asks for less', async () => {
  const s = await scenario({
    script: [bash('touch begun; echo private-output'), { text: 'Stuck on B.' }, bash('touch fixed'), DONE],
  });
  const first = await s.run(['--verify', 'ls fixed', '--fix-rounds', '0'], 'Paint the shed');
  const { data } = await s.json(['resume', '--fresh', '--simplify']);
  expect([first.verdict, data.verdict, data.sessionId === first.sessionId]).toEqual(['FAIL', 'PASS', false]);
  expect(s.model.requests[2].conversation).toMatch(
    /Paint the shed[\s\S]*added: begun[\s\S]*Stuck on B[\s\S]*smallest useful part/,
  );
  expect(s.model.requests[2].conversation).not.toContain('private-output');
});

test('an interactive run without checks does not go on unattended', async () => {
  const s = await scenario({ script: [HANG] });
  const person = inTerminal(s, ['run', '--claude', s.agent, '-i', 'Do the task']);
  await s.asked(1);
  await s.cli(['stop']);
  await person.exitCode();
  expect(await s.cli(['resume'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('had no checks') });
});
