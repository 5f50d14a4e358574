import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { SettingsInput } from '../../src/core/settings.js';
import { diagnose } from '../../src/setup/doctor/diagnose.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

const claudeOf = (version: string) => `#!/bin/sh\necho "${version} (Claude Code)"\n`;

interface Case {
  files?: Record<string, string>;
  env?: Record<string, string | undefined>;
  flags?: SettingsInput;
}

/** A sound project outside git, but for what the case spoils. Gives what is not ok, git apart. */
async function faultsOf({ files, env, flags }: Case) {
  const project = tempDir({ claude: claudeOf('2.1.358'), ...files });
  const diagnosis = await diagnose({
    project,
    env: { ...bareEnvironment(), ANTHROPIC_API_KEY: 'made-up', ...env },
    overrides: { claude: './claude', verify: 'true', sandbox: false, ...flags },
  });
  const faults = diagnosis.findings.filter(
    ({ status, subject }) => status === 'problem' || (status === 'warning' && subject !== 'git'),
  );
  expect(diagnosis.ok).toBe(faults.every(({ status }) => status !== 'problem'));
  return faults.map(({ status, subject, message, cure }) => `${status} ${subject}: ${message} → ${cure}`);
}

const yaml = (text: string) => ({ files: { 'chaperone.yaml': text } });
const claudeSettings = (text: string) => ({ files: { '.claude/settings.json': text } });
const codexOf = (version: string) => `#!/bin/sh\necho "codex-cli ${version}"\n`;
const withCodex = ({ files, env, flags }: Case): Case => ({
  files: { codex: codexOf('0.177.3'), ...files },
  env: { OPENAI_API_KEY: 'made-up', ...env },
  flags: { codex: './codex', agent: 'codex', ...flags },
});
const check = (verify: string, files = {}) => ({ flags: { verify }, files });

test.each<[Case, RegExp]>([
  [{ flags: { claude: './nowhere' } }, /^problem claude: .*not found at .*nowhere\. → Install/],
  [{ files: { claude: claudeOf('2.1.294') } }, /^problem claude: .*too old.* → Run `claude update`/],
  [{ files: { claude: '#!/bin/sh\nexit 1\n' } }, /^warning claude: .*does not tell its version/],
  [{ env: { ANTHROPIC_API_KEY: undefined } }, /^problem sign-in: .* → .*ANTHROPIC_API_KEY/],
  [{ env: { ANTHROPIC_API_KEY: undefined }, flags: { auth: 'key' } }, /^problem sign-in: --auth key needs/],
  [{ flags: { auth: 'subscription' } }, /^problem sign-in: .* → Run `claude` and sign in\.$/],
  [claudeSettings('{"allowedHttpHookUrls": []}'), /^problem hooks: .*settings\.json.* → Add "http:\/\/127/],
  [claudeSettings('{"model": '), /^problem hooks: Claude Code cannot read .*settings\.json/],
  [claudeSettings('[]'), /^problem hooks: .*expected object/],
  [claudeSettings('{"permissions": {"allow": "Bash"}}'), /^problem hooks: .*permissions\.allow: expected array/],
  [claudeSettings('{"env": {"KEY": hunter2}}'), /^problem hooks: (?!.*hunter2).*in JSON/],
  [{ ...claudeSettings('{"allowedHttpHookUrls": []}'), flags: { screenOnly: true } }, /^warning hooks: .*unjudged/],
  [{ env: { PATH: '/none' }, flags: { sandbox: 'auto' } }, /^warning sandbox: Runs will not be confined\. /],
  [{ env: { PATH: '/none' }, flags: { sandbox: true } }, /^problem sandbox: The sandbox needs /],
  [
    withCodex({ flags: { codex: './nowhere', claude: './nowhere' } }),
    /^problem codex: .* → .*npm install -g @openai\/codex/,
  ],
  [withCodex({ flags: { agent: 'claude', reviewAgent: 'codex', codex: './nowhere' } }), /^problem codex: .*not found/],
  [withCodex({ flags: { fallbackAgent: 'claude', claude: './nowhere' } }), /^problem claude: .*not found/],
  [withCodex({ files: { codex: codexOf('0.100.0') } }), /^problem codex: .*too old/],
  [withCodex({ files: { codex: codexOf('9.0.0') } }), /^warning codex: .*newer/],
  [withCodex({ env: { OPENAI_API_KEY: undefined } }), /^problem sign-in: Codex is not signed in.* → Run `codex login`/],
  [withCodex({ files: { '.codex/config.toml': 'model = ' } }), /^problem codex: .*config\.toml is not valid TOML/],
  [withCodex({ flags: { maxCost: 1 } }), /^problem codex: .*--max-tokens/],
  [yaml('timout: 5m'), /^problem settings: .*chaperone\.yaml:1: .*timeout/],
  [yaml('claudeArg: --bare'), /^problem settings: .*disarm the gate/],
  [yaml('notify:\n  - slack: $\u007bSLACK_URL}'), /^warning settings: .*SLACK_URL/],
  [yaml('policy: balancd'), /^problem policy: no policy/],
  [
    { files: { 'p.yaml': 'allow:\n  - command: foo\ndeny:\n  - command: foo\n' }, flags: { policy: 'p.yaml' } },
    /^warning policy: .*can never decide/,
  ],
  [{ flags: { verify: undefined } }, /^problem checks: There are no checks.* → Run `chaperone init`/],
  [{ flags: { verify: false } }, /^warning checks: .*unverified/],
  [check('cd . && CI=1 frobnicate --all'), /^problem checks: .*frobnicate is not on PATH/],
  [{ flags: { verify: 'frobnicate', setup: 'true' } }, /^warning checks: .*frobnicate is not on PATH/],
  [check('sh gone.sh'), /^problem checks: .*there is no gone\.sh/],
  [check('node -e 0 && ./out/test'), /^warning checks: .*there is no out\/test/],
  [check('./check.sh', { 'check.sh': 'true' }), /^problem checks: .* → Run `chmod \+x \.\/check\.sh`/],
  [{ flags: { worktree: true } }, /^problem git: --worktree .* → Run `git init`/],
  [{ env: { CHAPERONE_HOME: '/dev/null/state' } }, /^problem state: .*not a folder\. → Set CHAPERONE_HOME/],
  [{ files: { acceptance: '' } }, /^problem artifacts: .*acceptance is not a folder/],
])('finds the fault in %j', async (spoiled, fault) => {
  expect(await faultsOf(spoiled)).toEqual([expect.stringMatching(fault)]);
});

test.each<Case>([
  { files: { claude: claudeOf('2.1.295') } },
  claudeSettings(''),
  claudeSettings('\ufeff{"disableAllHooks": true}\r\n'),
  claudeSettings('{"allowedHttpHookUrls": ["http://127.0.0.1:*"]}'),
  check('(cd web && ./check.sh) 2>&1 | tail', { 'web/check.sh': '#!/bin/sh\n' }),
  check('. ./env.sh && frobnicate', { 'env.sh': '' }),
  check('PATH=bin:$PATH frobnicate'),
  check('for name in a b; do test -f "$name"; done'),
  check('if [ -f a ]; then exit 1; fi'),
  { flags: { verify: undefined }, files: { 'acceptance/run_allowed.sh': 'exit 0' } },
])('finds no fault in %j', async (sound) => {
  expect(await faultsOf(sound)).toEqual([]);
});

test('one broken thing hides no other', async () => {
  const faults = await faultsOf({
    files: { 'chaperone.yaml': '[', '.claude/settings.json': '{', 'policies/command_policy.yaml': 'allow: 3' },
    env: { ANTHROPIC_API_KEY: undefined, CHAPERONE_HOME: '/dev/null/state' },
    flags: { claude: './nowhere', verify: 'frobnicate' },
  });
  expect(faults.map((fault) => fault.split(/[ :]/)[1])).toEqual(
    'claude sign-in hooks settings policy checks state'.split(' '),
  );
});

test('prints each cure under its fault, and exits 1', async () => {
  const cwd = tempDir();
  const { exitCode, stdout } = await chaperone(['doctor', '--claude', join(cwd, 'none'), '--config', 'x.yaml'], {
    cwd,
  });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^✗ claude +Claude Code was not found.*\n +→ Install it/);
  expect(stdout).toMatch(/✓ terminal .*✗ settings +no such settings file.*3 problems to mend before a run\.$/s);
});
