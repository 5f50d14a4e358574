// Ordinary settings and sign-ins of Codex's users, on the published CLI.
import { expect, test } from 'vitest';
import { exec } from '../support/codex.js';
import { bash, DONE, scenario } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';
import { MCP_SERVER, mcpServer } from './support.js';

test.each(['--no-sandbox', '--sandbox'])('with %s an MCP server is no leftover process', async (flag) => {
  const s = await scenario({
    on: 'codex',
    files: { 'server.cjs': MCP_SERVER },
    codexSettings: { mcp_servers: { own: mcpServer('server.cjs', '/dev/null') } },
    script: [
      bash('touch first'),
      DONE,
      exec('text(await tools.mcp__own__look({})); await tools.exec_command({ cmd: "touch second" })'),
      DONE,
    ],
  });
  const result = await s.run([flag, '--policy', 'trusting', '--verify', 'test -e second']);
  expect(s.told().at(-1)).toContain('answer of look');
  expect(result).toMatchObject({ verdict: 'PASS', warnings: [] });
});

test("a filter on the environment leaves commands the run's marks and the sandbox's variables", async () => {
  const s = await scenario({
    on: 'codex',
    env: { FILTERED: 'out' },
    codexSettings: { shell_environment_policy: { inherit: 'core', include_only: ['PATH'] } },
    script: [bash('env'), DONE],
  });
  const { runId } = await s.run(['--sandbox', '--policy', 'trusting']);
  const names = [`CHAPERONE_RUN_${runId}`, `CHAPERONE_AGENT_${runId}`, 'https_proxy', 'FILTERED'];
  expect(names.map((name) => s.told()[1].includes(`${name}=`))).toEqual([true, true, true, false]);
});

const token = (claims: object) =>
  [{ alg: 'none' }, claims, {}].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
const SIGN_IN = JSON.stringify({
  auth_mode: 'chatgpt',
  tokens: { id_token: token({}), access_token: token({ exp: 4e9 }), refresh_token: 'made-up', account_id: 'a' },
  last_refresh: new Date().toISOString(),
});

test.each([
  ['a setting of the wrong type', 'model = 3', 'sk-made-up', 'internal_error', /expected a string/],
  ['a forced sign-in', 'forced_login_method = "chatgpt"', 'sk-made-up', 'authentication', /API key login is disabled/],
  ['an account that cannot be looked up', '', undefined, 'verified', /^null$/],
])('%s causes no restart, and the stored sign-in stays', async (_name, setting, CODEX_API_KEY, reason, trigger) => {
  const s = await scenario({ on: 'codex', env: { CODEX_API_KEY }, script: [DONE] });
  const provider = `name = "a"\nbase_url = "${s.model.url}/v1"\nrequires_openai_auth = true`;
  writeFiles(s.home, {
    '.codex/auth.json': SIGN_IN,
    '.codex/config.toml': `${setting}\nchatgpt_base_url = "${s.model.url}"\nmodel_provider = "a"\n[model_providers.a]\n${provider}\n`,
  });
  const result = await s.run();
  expect(s.sh('cat ~/.codex/auth.json')).toBe(SIGN_IN);
  expect([result.reason, String(result.trigger), result.recoveries]).toEqual([
    reason,
    expect.stringMatching(trigger),
    [],
  ]);
});
