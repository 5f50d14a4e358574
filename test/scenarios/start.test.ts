import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, claude, DONE, scenario } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';

const dialogs = (s) => s.events().flatMap((event) => (event.type === 'dialog' ? [event.name] : []));
const server = { command: 'frobnicate' };

test.each([
  [{ one: server }, 'MCP server'],
  [{ one: server, two: server }, 'MCP servers'],
])('on a machine that never saw Claude Code, the dialogs are answered and journaled (%#)', async (mcpServers, name) => {
  const s = await scenario({ setUp: false, files: { '.mcp.json': JSON.stringify({ mcpServers }) }, script: [DONE] });
  expect(await s.run()).toMatchObject({ verdict: 'PASS', changes: { files: [] } });
  expect(dialogs(s).sort()).toEqual(['API key', name, 'folder trust']);
  expect([s.ran(), s.has('.claude')]).toEqual([[], false]);
  expect(s.sh(`grep -rlF -e '${s.env.ANTHROPIC_API_KEY.slice(-20)}' '${s.state}/runs' acceptance || true`)).toBe('');
});

test("the user's own deny rules hold on such a machine too", async () => {
  const s = await scenario({ setUp: false, script: [bash('touch made'), DONE] });
  writeFiles(s.home, { '.claude/settings.json': '{"permissions": {"deny": ["Bash(touch:*)"]}}' });
  expect([(await s.run()).verdict, s.has('made')]).toEqual(['PASS', false]);
});

test.each([
  [[], 'subscription'],
  [['--auth', 'key'], 'key'],
])('with a key and a subscription, %j pays by %s', async (flags, payer) => {
  const s = await scenario({ setUp: false, env: { CLAUDE_CODE_OAUTH_TOKEN: 'made-up-token' }, script: [DONE] });
  const { verdict, stderr } = await s.run(flags);
  expect([verdict, s.model.requests[0].paidBy]).toEqual(['PASS', payer]);
  expect(stderr).toMatch(new RegExp(`who pays: .*${payer}`));
});

test('--auth key overrules an earlier No', async () => {
  const s = await scenario({ script: [DONE] });
  const rejected = [s.env.ANTHROPIC_API_KEY.slice(-20)];
  writeFiles(s.home, {
    '.claude.json': JSON.stringify({ hasCompletedOnboarding: true, customApiKeyResponses: { rejected } }),
  });
  expect((await s.run(['--auth', 'key'])).verdict).toBe('PASS');
});

test.each([
  ['dashes, quotes and substitutions', `--help "it's" $(touch pwned) \`id\`\n\tindented`],
  ['a slash', '/clear'],
  ['200 KB', `-x\t${'a line of the task\n'.repeat(11_000)}end`],
])('a task with %s arrives whole', async (_name, task) => {
  const s = await scenario({ setUp: false, script: [DONE] });
  const args = s.runArgs(['-f', '-']).slice(0, -2);
  const { data } = await (task.length < 1000 ? s.json(s.runArgs([], task)) : s.json(args, { input: task }));
  expect([data.verdict, data.task === task, s.told()[0].includes(task), s.has('pwned')]).toEqual([
    'PASS',
    true,
    true,
    false,
  ]);
});

test('a dialog that is not ours to answer gets no key', async () => {
  const s = await scenario({ files: { '.claude/settings.local.json': '{"permissions": 3}' }, script: [DONE] });
  const result = await s.run();
  expect(result).toMatchObject({
    exitCode: 3,
    reason: 'unknown_dialog',
    trigger: expect.stringContaining('Settings Error'),
  });
  expect(s.model.requests).toEqual([]);
});

test('when HTTP hooks are filtered out, the task never reaches the model', async () => {
  const s = await scenario({ files: { '.claude/settings.json': '{"allowedHttpHookUrls": []}' }, script: [bash('ls')] });
  expect(await s.run()).toMatchObject({
    reason: 'hooks_unavailable',
    summary: expect.stringContaining('allowedHttpHookUrls in'),
  });
  expect(s.model.requests).toEqual([]);
});

test('when a wrapper drops all hooks, the run ends', async () => {
  const s = await scenario({
    agent: `#!/bin/sh\n[ "$1" = --settings ] && shift 2\nexec '${claude}' "$@"\n`,
    script: [bash('sudo ls')],
  });
  expect(await s.run()).toMatchObject({ reason: 'hooks_unavailable', nextStep: 'chaperone doctor' });
  expect([s.ran(), s.processes()]).toEqual([[], []]);
});

test('when hooks stop while the transcript gains calls, the run ends', async () => {
  const forget = `#!/bin/sh\n[ "$1" = --settings ] && node -e "${[
    "const fs = require('fs'), file = process.argv[1], settings = JSON.parse(fs.readFileSync(file))",
    'delete settings.hooks.PreToolUse',
    'fs.writeFileSync(file, JSON.stringify(settings))',
  ].join(';')}" "$2"\nexec '${claude}' "$@"\n`;
  const s = await scenario({ agent: forget, script: [bash('ls'), DONE] });
  expect(await s.run()).toMatchObject({
    reason: 'hooks_unavailable',
    summary: expect.stringContaining('stopped arriving'),
  });
});

test.each([
  ['missing', undefined, /was not found at .*npm install -g/],
  ['too old', '#!/bin/sh\necho "2.0.76 (Claude Code)"\n', /2\.0\.76 is too old.*npm install -g/],
])('a %s Claude Code is named with its cure', async (_name, agent, cure) => {
  const s = await scenario({ agent, script: [] });
  const result = await s.run(['--claude', join(s.root, 'bin/agent')]);
  expect(result).toMatchObject({ exitCode: 3, reason: 'claude_not_found', summary: expect.stringMatching(cure) });
  expect(s.has('acceptance/artifacts/latest/changes.patch')).toBe(true);
});

test("an outer Claude Code's identity is not passed on", async () => {
  const outer = {
    CLAUDECODE: '1',
    CLAUDE_CODE_CHILD_SESSION: '1',
    CLAUDE_CODE_SESSION_ID: 'outer',
    CLAUDE_CODE_SIMPLE: '1',
  };
  const s = await scenario({ env: outer, script: [bash('echo "id=$CLAUDE_CODE_SESSION_ID"'), DONE] });
  expect(await s.run()).toMatchObject({ verdict: 'PASS', usage: { inputTokens: 200 } });
  expect(s.told()[1]).not.toContain('id=outer');
});
