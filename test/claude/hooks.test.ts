import { expect, onTestFinished, test } from 'vitest';
import { startHookServer } from '../../src/agent/hook-server.js';
import { createLink } from '../../src/agent/link.js';
import { listenToHooks } from '../../src/claude/hooks/listener.js';
import { exchangeIn } from '../../src/claude/hooks/settings.js';
import { detailsOf } from '../../src/claude/tools.js';
import { createTranscript } from '../../src/claude/transcript/transcript.js';
import { tempDir } from '../support/temp.js';

/** The real server and listener, under a supervisor that gives every request the same answer. */
async function hooksAnswering(answer) {
  const observed = [];
  let respond = (_answer) => {};
  const supervisor = {
    judge: () => ({ decision: 'deny' }),
    expect(listener) {
      respond = listener;
      return 1;
    },
    observe(event) {
      observed.push(event);
      respond(answer);
    },
  };
  const folder = tempDir();
  const listener = listenToHooks({
    link: createLink(supervisor, new AbortController().signal, folder, (call) => detailsOf(call, folder, {})),
    exchange: exchangeIn(folder),
    transcript: createTranscript(0),
    others: { askRules: [], matchers: [], mayHaveHooks: false },
  });
  const server = await startHookServer(listener.onHttp, (error) => observed.push(error));
  onTestFinished(server.close);
  const post = (event: string, headers = { authorization: `Bearer ${server.token}` }, body?: string) =>
    fetch(`${server.url}/${event}`, {
      method: 'POST',
      headers,
      body: body ?? JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'ls' } }),
    });
  return { post, observed, token: server.token };
}

const reason = 'because';

test.each([
  ['PreToolUse', 'allow', { permissionDecision: 'allow' }],
  ['PreToolUse', 'deny', { permissionDecision: 'deny', permissionDecisionReason: reason }],
  ['PreToolUse', 'halt', { permissionDecision: 'deny', permissionDecisionReason: reason }],
  ['PreToolUse', 'ask', { permissionDecision: 'ask', permissionDecisionReason: reason }],
  ['PreSkillShellCommand', 'deny', { permissionDecision: 'deny', permissionDecisionReason: reason }],
  ['PermissionRequest', 'allow', { decision: { behavior: 'allow' } }],
  ['PermissionRequest', 'deny', { decision: { behavior: 'deny', message: reason } }],
  ['PermissionRequest', 'halt', { decision: { behavior: 'deny', message: reason } }],
])('%s says %s as Claude Code reads it', async (event, kind, output) => {
  const { post } = await hooksAnswering({ kind, reason });
  expect((await (await post(event)).json()).hookSpecificOutput).toEqual({ hookEventName: event, ...output });
});

test('a call that cannot be read is denied', async () => {
  const { post } = await hooksAnswering({ kind: 'allow' });
  const response = await post('PreToolUse', undefined, '[');
  expect((await response.json()).hookSpecificOutput.permissionDecision).toBe('deny');
});

test("a hook without this launch's token never reaches the supervisor", async () => {
  const { post, observed, token } = await hooksAnswering({ kind: 'allow' });
  const wrong = ['', token, `Bearer ${'0'.repeat(token.length)}`, `Bearer ${token}0`];
  const responses = await Promise.all(wrong.map((authorization) => post('PreToolUse', { authorization })));
  expect([responses.map(({ status }) => status), observed]).toEqual([[401, 401, 401, 401], []]);
});
