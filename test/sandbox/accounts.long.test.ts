import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOUR } from '../../src/core/duration.js';
import { credentials, ENTERPRISE, NO_KEY, onCredits, onVertex, PRO, signIn, usageLimit } from '../support/accounts.js';
import { DONE, scenario } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';
import { runOffline, signInServer } from './offline.js';

const dialogsOf = (s) => s.events().flatMap(({ type, name, answer }) => (type === 'dialog' ? [[name, answer]] : []));

test.each(['.claude', 'elsewhere'])(
  'a token that is refreshed under the private configuration is saved in ~/%s',
  async (name) => {
    const s = await scenario({ script: [DONE], env: NO_KEY, setUp: false });
    const folder = join(s.home, name);
    writeFiles(folder, { '.credentials.json': credentials('pro', Date.now() - HOUR) });
    const server = await signInServer();
    const env = { ...server.env, ...(name !== '.claude' && { CLAUDE_CONFIG_DIR: folder }) };

    expect((await runOffline(s, { env, others: [server.port] })).verdict).toBe('PASS');
    expect(server.spent).toEqual(['made-up-refresh']);
    const { claudeAiOauth } = JSON.parse(readFileSync(join(folder, '.credentials.json'), 'utf8'));
    expect(claudeAiOauth.refreshToken).toBe('refresh-1');
    const [privateFolder] = readdirSync(join(s.state, 'claude'));
    expect(existsSync(join(s.state, 'claude', privateFolder, '.credentials.json'))).toBe(false);
  },
);

test('the offer of a newer model is declined, and no setting changes', async () => {
  const s = await scenario({ script: [DONE], env: NO_KEY });
  expect((await runOffline(s, { env: onVertex(s.model.url) })).verdict).toBe('PASS');
  expect(dialogsOf(s)).toEqual([['newer model', 'No']]);
  expect(existsSync(join(s.home, '.claude/settings.json'))).toBe(false);
});

test('a usage limit whose menu offers only Stop is waited out', async () => {
  const s = await scenario({ script: [() => usageLimit(Date.now() + HOUR)], env: NO_KEY });
  signIn(s.home, ENTERPRISE);
  const running = runOffline(s, { flags: ['--timeout', '2h'] });
  await expect.poll(() => dialogsOf(s)).toEqual([['usage limit', 'Stop']]);
  await expect.poll(() => s.view().activity).toBe('waiting_for_provider');
  process.kill(s.view().started.supervisor.pid, 'SIGTERM');
  expect((await running).reason).toBe('interrupted');
});

test('a run says that it used paid credits', async () => {
  const s = await scenario({ script: [{ ...DONE, headers: onCredits() }], env: NO_KEY });
  signIn(s.home, PRO);
  const { usage, warnings } = await runOffline(s, {});
  expect(usage.usedCredits).toBe(true);
  expect(warnings.filter((warning) => warning.includes('paid usage credits'))).toHaveLength(1);
});
