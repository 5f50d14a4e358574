import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scenario } from '../support/scenario.js';

test('passes the published Claude Code, without running a check or writing to the project', async () => {
  const { json, agent, project, model, env } = await scenario({ script: [] });
  const { exitCode, data } = await json(['doctor', '--claude', agent, '--verify', 'touch ran']);
  // A machine without bubblewrap gets a warning about that.
  expect(data.findings.filter(({ status, subject }) => status !== 'ok' && subject !== 'sandbox')).toEqual([]);
  expect([exitCode, data.ok, model.requests]).toEqual([0, true, []]);
  expect(readdirSync(project).sort()).toEqual(['.git', 'README.md']);
  expect(JSON.stringify(data)).not.toContain(env.ANTHROPIC_API_KEY);
});
