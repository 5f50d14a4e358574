import { expect, test } from 'vitest';
import { bash, DONE, scenario } from '../support/scenario.js';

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
