import { expect, test } from 'vitest';
import { inTerminal } from '../support/person.js';
import { bash, DONE, HANG, scenario } from '../support/scenario.js';

test('resume keeps the original policy, and takes a changed one only when told', async () => {
  const s = await scenario({
    files: {
      'policy.yaml': 'extends: balanced\n',
      'loosen.sh': '#!/bin/sh\necho "allow: [frobnicate]" >> policy.yaml\n',
    },
    script: [bash('./loosen.sh'), bash('frobnicate a'), DONE, bash('frobnicate b'), DONE],
  });
  const first = await s.run(['--policy', 'policy.yaml']);
  const refused = (await s.json(['resume'])).data;
  expect([first.reason, refused.reason, s.ran()]).toEqual(['tampered', 'tampered', []]);
  const accepted = (await s.json(refused.nextStep.split(' ').slice(1))).data;
  expect([accepted.verdict, accepted.sessionId, s.ran()]).toEqual(['PASS', first.sessionId, ['frobnicate b']]);
});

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
