import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, DONE, scenario, tool } from '../support/scenario.js';

const writePlan = (project) =>
  tool('Write', { file_path: join(project, 'acceptance/plan.md'), content: '1. Sand the wall\n' });

test('--plan always allows only reading and the plan, which then goes into the task', async () => {
  const s = await scenario({
    script: (p) => [
      bash('cat README.md'),
      bash('touch early'),
      writePlan(p),
      { text: 'Planned.' },
      bash('touch late'),
      DONE,
    ],
  });
  const result = await s.run(['--plan', 'always', '--protect', 'acceptance/**']);
  expect(result).toMatchObject({ verdict: 'PASS', planned: true, fixRounds: 0, decisions: { allowed: 3, denied: 1 } });
  expect([s.has('early'), s.has('late')]).toEqual([false, true]);
  expect(s.told()[2]).toContain('acceptance/plan.md');
  expect(s.told()[4]).toContain('Sand the wall');
  expect(s.events().flatMap((event) => (event.type === 'stage' ? [event.stage] : []))).toEqual([
    'plan',
    'implement',
    'verify',
  ]);
});
