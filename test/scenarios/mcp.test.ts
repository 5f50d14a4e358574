import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { type ModelRequest, startScriptedModel } from '../../src/demo/model.js';
import { settleTerms } from '../../src/mcp/terms.js';
import { TOOLS } from '../../src/mcp/tools.js';
import { serveCommand, serveHere } from '../mcp/support.js';
import { chaperone, cliPath } from '../support/cli.js';
import { bash, claude, DONE, gate, HANG, scenario, tool } from '../support/scenario.js';
import { tempDir, writeFiles } from '../support/temp.js';

const settings = (more = '') => ({ 'chaperone.yaml': `claude: ${claude}\nverify: test -f made\n${more}` });

test('a run outlives its server, and the next server reads its verdict', async () => {
  const work = gate();
  const s = await scenario({ files: settings(), script: [work.before(bash('echo hi > made')), DONE] });
  const first = await serveCommand(s, []);
  const { runId, verdict } = await first.call('start_run', { task: 'Make it', worktree: true, timeout: '10m' });
  expect(verdict).toBeNull();
  await s.asked(1);
  expect(await first.call('wait_run', { runId, seconds: 0.1 })).toMatchObject({ state: 'running', verdict: null });
  await first.call('send_message', { runId, message: 'Mind the gap' });
  await first.client.close();
  work.open();

  const second = await serveHere(s);
  const result = await second.call('wait_run', { runId: runId.slice(0, 6), seconds: 100 });
  expect(result).toMatchObject({
    verdict: 'PASS',
    reason: 'verified',
    checks: [{ command: 'test -f made', outcome: 'passed' }],
    files: ['made'],
    worktree: { branch: `chaperone/${runId}`, baseCommit: s.sh('git rev-parse HEAD').trim() },
  });
  expect(JSON.stringify(result).length).toBeLessThan(1200);
  expect(readFileSync(result.patch, 'utf8')).toContain('+hi');
  expect(s.told().join()).toContain('Mind the gap');
  expect(s.view()?.started.settings).toMatchObject({ strict: true, timeout: 600_000 });
  expect(await second.call('list_runs')).toMatchObject({ total: 1, runs: [{ runId, verdict: 'PASS' }] });
  expect(await second.call('stop_run', { runId })).toEqual(await second.call('get_run', { runId }));
  expect(await second.refusal('send_message', { runId, message: 'Late' })).toMatch(/has ended/);

  const elsewhere = await serveHere({ project: tempDir(), env: s.env });
  expect(await elsewhere.call('list_runs')).toEqual({ runs: [], total: 0 });
  expect(await elsewhere.refusal('get_run', { runId })).toMatch(/no run named/);
});

test('only a held call can be approved, once, by a server that holds calls under the same policy', async () => {
  const script = [bash('sudo true'), bash('kubectl apply -f .'), bash('kubectl apply -f .'), DONE];
  const s = await scenario({ files: { ...settings('sandbox: false'), made: '' }, script });
  const server = await serveHere(s, { flags: { onEscalate: 'wait', fixRounds: 0 } });
  const { runId } = await server.call('start_run', { task: 'Deploy' });
  const wait = () => server.call('wait_run', { runId, seconds: 100 });

  const held = await wait();
  expect(held).toMatchObject({ state: 'waiting', pending: [{ call: expect.stringContaining('kubectl apply') }] });
  const approval = { runId, callId: held.pending[0].callId, answer: 'approve' };
  const denied = s.events().find((event) => event.type === 'decision' && event.decision === 'deny');
  expect(await server.refusal('answer_run', { ...approval, callId: Reflect.get(denied ?? {}, 'callId') })).toMatch(
    /is not waiting/,
  );
  expect(await (await serveHere(s)).refusal('answer_run', approval)).toMatch(/without --on-escalate wait/);
  const stricter = await serveHere(s, { flags: { onEscalate: 'wait', policy: 'strict' } });
  expect(await stricter.refusal('answer_run', approval)).toMatch(/another policy/);

  await server.call('answer_run', approval);
  const { pending } = await wait();
  expect(await server.refusal('answer_run', approval)).toMatch(/is not waiting/);
  await server.call('answer_run', { runId, callId: pending[0].callId, answer: 'deny', message: 'Once is enough' });
  // The check was green from the start, so this verdict is the work of `strict`.
  expect(await wait()).toMatchObject({ verdict: 'FAIL', reason: 'no_changes' });
  expect(s.ran()).toEqual(['kubectl apply -f .']);
  expect(s.told().join()).toContain('Once is enough');
});

test("answer_run answers the agent's question", async () => {
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }];
  const s = await scenario({
    files: settings('onEscalate: wait'),
    script: [tool('AskUserQuestion', { questions }), HANG],
  });
  const server = await serveHere(s);
  const { runId } = await server.call('start_run', { task: 'Paint it' });
  const { pending } = await server.call('wait_run', { runId, seconds: 100 });
  expect(pending).toMatchObject([{ kind: 'question', call: expect.stringContaining('Which colour?') }]);
  const answer = { runId, callId: pending[0].callId, answer: 'approve' };
  expect(await server.refusal('answer_run', answer)).toMatch(/give the answer as message/);
  await server.call('answer_run', { ...answer, message: 'Ochre' });
  await s.asked(2);
  expect(s.told()[1]).toContain('Ochre');
  await server.call('stop_run', { runId });
});

test('a wait ends when it is cancelled or its client leaves, and stop_run ends the run', async () => {
  const s = await scenario({ files: settings(), script: [HANG] });
  const server = await serveHere(s);
  const { runId } = await server.call('start_run', { task: 'Hang' });
  const wait = { name: 'wait_run', arguments: { runId, seconds: 3600 } };

  const command = chaperone(['mcp'], { cwd: s.project, env: s.env, stdin: 'pipe' });
  const send = (message: object) => command.stdin?.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const replies = command.iterable()[Symbol.asyncIterator]();
  send({ id: 1, method: 'tools/call', params: wait });
  send({ id: 2, method: 'tools/call', params: wait });
  send({ method: 'notifications/cancelled', params: { requestId: 1 } });
  send({ id: 3, method: 'ping' });
  expect(JSON.parse(String((await replies.next()).value))).toMatchObject({ id: 3 });
  command.stdin?.end();
  expect(JSON.parse(String((await replies.next()).value))).toMatchObject({
    id: 2,
    result: { structuredContent: { verdict: null } },
  });
  expect((await replies.next()).done).toBe(true);
  expect(await command).toMatchObject({ exitCode: 0, stderr: '' });

  const terms = settleTerms({ project: s.project, flags: {} }, s.env);
  expect(await TOOLS.wait_run.call(terms, wait.arguments, AbortSignal.abort())).toMatchObject({ verdict: null });

  expect(await server.refusal('start_run', { task: 'Another' })).toMatch(`run ${runId} is live`);
  expect(await server.call('stop_run', { runId })).toMatchObject({ verdict: 'ESCALATE', reason: 'interrupted' });
});

test('a check that is replaced while the run starts up stops the run', async () => {
  const s = await scenario({ files: { 'check.sh': 'exit 1\n' }, script: [HANG] });
  const setup = 'until test -f go; do sleep 0.05; done';
  const server = await serveHere(s, { flags: { claude, verify: 'sh check.sh', setup } });
  const starting = server.client.callTool({ name: 'start_run', arguments: { task: 'Do it' } });
  await expect.poll(() => s.view()).toBeDefined();
  writeFiles(s.project, { 'check.sh': 'exit 0\n', go: '' });
  await starting;
  await expect.poll(() => s.view()?.closed && s.view()?.ending?.reason).toBe('interrupted');
});

test('Claude Code as the outer agent starts a run and reads its verdict', async () => {
  const s = await scenario({ files: settings(), script: [bash('touch made'), DONE] });
  const waitForIt = ({ conversation }: ModelRequest) =>
    /"verdict":"\w+"/.test(conversation)
      ? { text: 'Delegated.' }
      : tool('mcp__chaperone__wait_run', { runId: /"runId":"(\w+)"/.exec(conversation)?.[1] ?? 'none' });
  const outer = await startScriptedModel([tool('mcp__chaperone__start_run', { task: 'Make it' }), waitForIt]);
  const server = { command: process.execPath, args: [cliPath, 'mcp'], env: { ANTHROPIC_BASE_URL: s.model.url } };
  const args = [
    ...['--mcp-config', JSON.stringify({ mcpServers: { chaperone: server } })],
    ...['--allowedTools', 'mcp__chaperone', '--permission-mode', 'default', '--max-turns', '8', '-p', 'Delegate'],
  ];
  const env = { ...s.env, ANTHROPIC_BASE_URL: outer.url };
  const { stdout } = await execa(claude, args, { cwd: s.project, env, extendEnv: false, stdin: 'ignore' }).finally(
    outer.close,
  );
  expect(stdout).toBe('Delegated.');
  // A release lists a server's tools either with its own or in the conversation.
  expect(new Set(JSON.stringify(outer.requests.at(-1)).match(/mcp__chaperone__\w+/g)).size).toBe(17);
  expect(outer.requests.at(-1)?.news).toContain('"verdict":"PASS"');
  expect(s.has('made')).toBe(true);
});
