// What a run does with no flag, on any machine.
import { expect, test } from 'vitest';
import { DEFAULTS, fakeProject, running } from '../support/fake-agent.js';
import { tempDir } from '../support/temp.js';

const SUM = {
  'sum.js': 'module.exports = 1 + 2;\n',
  'sum.test.js': "require('node:test')('sum', () => require('node:assert').equal(require('./sum.js'), 4));\n",
};

/** An environment in which bubblewrap is refused, as it is in most containers. */
function withoutSandbox(env: Record<string, string>) {
  const bin = tempDir({ bwrap: '#!/bin/sh\necho "No permissions" >&2; exit 1\n' });
  return { env: { ...env, PATH: `${bin}:${env.PATH}` } };
}

test('an agent that only edits the failing assertion gets no PASS, until the user turns strict off', async () => {
  const p = fakeProject(SUM);
  const flags = { ...DEFAULTS, sandbox: false, verify: 'node --test' };
  const result = await p.run(running('sed -i.old s/4/3/ sum.test.js && rm sum.test.js.old'), flags);
  expect(result).toMatchObject({ verdict: 'ESCALATE', reason: 'tampered', evidence: { level: 'doubtful' } });
  expect(result.nextStep).toContain('--no-strict');
  expect((await p.resume(result.runId, running(), { flags: { strict: false } })).verdict).toBe('PASS');
});

test('where no sandbox can be had, the run and its resume go on, and say that they were not confined', async () => {
  const p = fakeProject();
  const host = withoutSandbox(p.env);
  const unconfined = { verdict: 'PASS', sandbox: null, warnings: [expect.stringContaining('was not confined')] };
  const first = await p.run(running('touch a'), DEFAULTS, host);
  expect(first).toMatchObject(unconfined);
  Object.assign(p.env, host.env);
  expect(await p.resume(first.runId, running('touch b'))).toMatchObject(unconfined);
});

test.each([
  [{ sandbox: true }, { reason: 'sandbox_unavailable' }],
  [{ sandbox: false }, { verdict: 'PASS', warnings: [] }],
])('there, %j gives %j', async (flags, result) => {
  const p = fakeProject();
  expect(await p.run(running('touch a'), flags, withoutSandbox(p.env))).toMatchObject(result);
});

test("a project's `sandbox: auto` overrules the user's own setting", async () => {
  const p = fakeProject({ 'chaperone.yaml': 'sandbox: auto\n' });
  const config = tempDir({ 'chaperone/config.yaml': 'sandbox: true\n' });
  const host = withoutSandbox({ ...p.env, XDG_CONFIG_HOME: config });
  expect((await p.run(running('touch a'), DEFAULTS, host)).verdict).toBe('PASS');
});
