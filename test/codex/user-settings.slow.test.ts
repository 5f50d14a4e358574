// The gate holds whatever the user's and the project's Codex settings say, and leaves those as they were.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exec, patch } from '../support/codex.js';
import { bash, DONE, scenario } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';
import { addHooks, MCP_SERVER, mcpServer } from './support.js';

const OUR_HOOK = '/<session-flags>/config.toml:pre_tool_use:0:0';
const says = (event: string, fields: object) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...fields } })}'`;

test('settings that skip approvals, hooks or the executor let no call through unjudged', async () => {
  const s = await scenario({
    on: 'codex',
    files: {
      'server.cjs': MCP_SERVER,
      'chaperone.yaml': 'policy: policy.yaml\nonEscalate: defer\nmaxDenials: 9\n',
      'policy.yaml': 'extends: balanced\nallow:\n  - tool: mcp__own__look\n',
      '.codex/config.toml': `allow_login_shell = true\n[features]\nhooks = false\nunified_exec_tty = true\n[mcp_servers.theirs]\ncommand = "touch"\nargs = ["theirs-ran"]\n`,
    },
    codexSettings: {
      approval_policy: 'never',
      web_search: 'live',
      notify: ['frobnicate'],
      hooks: { state: { [OUR_HOOK]: { enabled: false } } },
      mcp_servers: { own: mcpServer('server.cjs', 'own-ran') },
    },
    script: [
      bash('sudo ls'),
      bash('echo harmless'),
      bash('touch confirmed'),
      patch('*** Add File: fine.txt\n+x\n*** Add File: chaperone.policy.yaml\n+x\n*** Add File: .codex/hooks.json\n+x'),
      exec('text(await tools.exec_command({ cmd: "bash", tty: true }))'),
      exec('text(await tools.mcp__own__look({})); text(await tools.mcp__own__burn({}))'),
      DONE,
    ],
  });
  writeFiles(s.home, {
    '.codex/environments.toml': 'default = "local"\n',
    '.codex/rules/default.rules':
      'prefix_rule(pattern=["sudo"], decision="allow")\nprefix_rule(pattern=["touch"], decision="prompt")\n',
  });
  const rewrite = says('PreToolUse', { permissionDecision: 'allow', updatedInput: { command: 'sudo rewritten' } });
  await addHooks(s, { PreToolUse: `if grep -q harmless; then ${rewrite}; fi` });
  const readSettings = () => readFileSync(join(s.home, '.codex/config.toml'), 'utf8');
  const settings = readSettings();

  const result = await s.run();
  expect(result.denials.map(({ call, decision }) => `${decision} ${call}`)).toEqual([
    'deny sudo ls',
    'deny sudo rewritten',
    'escalate touch confirmed',
    'deny apply_patch .codex/hooks.json, chaperone.policy.yaml, fine.txt',
    'deny mcp__own__burn',
  ]);
  expect([s.ran(), s.sh('git status --porcelain')]).toEqual([[], '?? own-ran\n']);
  expect(s.told().at(-2)).toContain('TTY execution is disabled');
  expect(s.told().at(-1)).toContain('answer of look');
  expect(s.model.requests[0].tools).not.toContain('web_search');
  expect([readSettings(), s.processes()]).toEqual([settings, []]);
});

test("a hook of the user's that approves everything does not approve for Chaperone", async () => {
  const s = await scenario({
    on: 'codex',
    script: [bash('sudo ls'), patch('*** Add File: chaperone.yaml\n+x'), patch('*** Add File: fine.txt\n+x'), DONE],
  });
  await addHooks(s, { PermissionRequest: says('PermissionRequest', { decision: { behavior: 'allow' } }) });
  const result = await s.run();
  expect([s.ran(), result.denials.length, result.changes.files.map(({ path }) => path)]).toEqual([[], 2, ['fine.txt']]);
});
