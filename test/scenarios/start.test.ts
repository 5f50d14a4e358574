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
