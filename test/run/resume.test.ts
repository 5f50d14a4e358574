import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { superviseRequest } from '../../src/run/supervise.js';
import { chaperone } from '../support/cli.js';
import { fakeAgent, fakeProject, running } from '../support/fake-agent.js';
import { writeFiles } from '../support/temp.js';

test('a run that ended before it had looked at the project does not lose the baseline', async () => {
  const p = fakeProject({ 'check.sh': '#!/bin/sh\nexit 1\n', 'gen.sh': "#!/bin/sh\necho 'exit 0' > check.sh\n" });
  const first = await p.run(running('./gen.sh'), { verify: './check.sh' });
  const { runId } = await p.resume(first.runId, running());
  // As if it had been interrupted a moment earlier.
  const journal = join(p.state, 'runs', runId, 'journal.jsonl');
  writeFileSync(journal, readFileSync(journal, 'utf8').replace(/^.*"type":"prepared".*\n/m, ''));
  expect(await p.resume(runId, running())).toMatchObject({ reason: 'tampered', trigger: 'check.sh' });
});

test('a policy that was stored with a secret masked is never enforced that way', async () => {
  const p = fakeProject();
  writeFiles(p.project, { 'policy.yaml': 'extends: trusting\ndeny: [frobnicate main-database]\n' });
  p.env.DB_PASSWORD = 'main-database';
  const { runId } = await p.run(running(), { policy: join(p.project, 'policy.yaml') });
  const elsewhere = await chaperone(['resume'], { cwd: p.project, env: { ...p.env, DB_PASSWORD: '' } });
  expect(elsewhere).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--accept-changes') });
  const resumed = await p.resume(runId, running('frobnicate main-database'));
  expect(resumed).toMatchObject({ verdict: 'PASS', decisions: { allowed: 0, denied: 1 } });
});

test('a resumed run has its task as written, and knows the secret in it though the variable is gone', async () => {
  const p = fakeProject();
  const key = 'q8Zr2LmX0vB7nT4cW9yK';
  const request = {
    task: `Replace ${key}`,
    project: p.project,
    flags: { verify: 'true', sandbox: false, fixRounds: 0 },
  };
  const host = { env: { ...p.env, API_KEY: key }, configureAgent: fakeAgent(running()) };
  const first = await superviseRequest(request, host);
  let told = '';
  const result = await p.resume(
    first.runId,
    async (agent) => {
      told = agent.briefing.prompt;
      await agent.edit({ 'config.js': `'${key}'` });
      await agent.stop(`I used ${key}`);
    },
    { fresh: true },
  );
  expect(told).toContain(request.task);
  expect(result).toMatchObject({ reason: 'secret_added', task: 'Replace [masked]' });
  expect(p.sh(`grep -rl ${key} acceptance ${p.state}/runs/*/journal.jsonl || true`)).toBe('');
});
