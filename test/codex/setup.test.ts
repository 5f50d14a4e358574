import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findSignIn } from '../../src/codex/account.js';
import { configureCodex } from '../../src/codex/agent.js';
import { findCodex } from '../../src/codex/executable.js';
import { defaultSettings } from '../../src/config/defaults.js';
import { UsageError } from '../../src/core/errors.js';
import { codex } from '../support/codex.js';
import { tempDir } from '../support/temp.js';

function configure({ says = 'codex-cli 0.177.3', files = {}, interactive = false, CODEX_HOME, ...settings }) {
  const home = tempDir({ 'bin/codex': `#!/bin/sh\necho ${says}\n`, ...files });
  const env = { HOME: home, PATH: join(home, 'bin'), CODEX_HOME };
  return configureCodex({ settings: { ...defaultSettings(), ...settings }, project: home, env, interactive });
}

test.each([
  [{ codex: '/nowhere/codex' }, /not found at \/nowhere\/codex.*npm install -g @openai\/codex/],
  [{ says: 'codex-cli 0.98.0' }, /0.98.0 is too old/],
  [{ says: 'hello' }, /may not be Codex/],
  [{ CODEX_HOME: '/nowhere/home' }, /CODEX_HOME names \/nowhere\/home, which does not exist/],
  [{ interactive: true }, /^-i does not go with Codex/],
  [{ screenOnly: true }, /^--screen-only/],
  [{ maxCost: 1 }, /Use --max-tokens/],
  [{ files: { '.codex/config.toml': 'model = ' } }, /config.toml is not valid TOML/],
])('%j is refused with the reason', async (given, message) => {
  const error = await configure(given).catch((thrown) => thrown);
  expect([error instanceof UsageError, error.message]).toEqual([true, expect.stringMatching(message)]);
});

test.each([
  ['0.177.9', 0],
  ['0.180.0', 1],
])('release %s gets %i warnings', async (says, count) => {
  expect((await (await configure({ says })).locate()).warnings).toHaveLength(count);
});

test("the keys of the user's providers are kept from the checks", async () => {
  const config = '[model_providers.a]\nenv_key = "A"\nenv_http_headers = { x = "B" }\n';
  const agent = await configure({ files: { '.codex/config.toml': config } });
  expect(agent.withoutKeys({ A: '1', B: '1', C: '1', OPENAI_API_KEY: '1' })).toEqual({ C: '1' });
});

test("npm's script is passed over for the program itself", () => {
  expect(findCodex(codex, {})).toMatch(/\/vendor\/[\w-]+\/bin\/codex$/);
});

test.each([
  [undefined, { tokens: {} }, { OPENAI_API_KEY: 'a' }, 'your ChatGPT subscription'],
  [undefined, { tokens: {} }, { CODEX_API_KEY: 'a' }, 'the API key in CODEX_API_KEY'],
  [undefined, {}, { OPENAI_API_KEY: 'a' }, 'the API key in OPENAI_API_KEY'],
  ['key', { tokens: {} }, { OPENAI_API_KEY: 'a' }, 'the API key in OPENAI_API_KEY'],
  ['subscription', { tokens: {} }, { CODEX_API_KEY: 'a' }, 'your ChatGPT subscription'],
  ['subscription', {}, { CODEX_API_KEY: 'a' }, 'no sign-in was found'],
])('with --auth %s, the sign-in %j and %j, %s pays', (auth, stored, env, payer) => {
  const HOME = tempDir({ '.codex/auth.json': JSON.stringify(stored) });
  expect(findSignIn(auth, {}, { HOME, ...env }).payer).toBe(payer);
});

test('--auth subscription never lets a stored key pay', () => {
  const HOME = tempDir({ '.codex/auth.json': '{"OPENAI_API_KEY":"a"}' });
  expect(() => findSignIn('subscription', {}, { HOME })).toThrow(/the API key that Codex has stored would pay/);
});
