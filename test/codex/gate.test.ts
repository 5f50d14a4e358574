import { expect, test } from 'vitest';
import { createLink } from '../../src/agent/link.js';
import { createGate } from '../../src/codex/gate.js';
import { createLedger } from '../../src/codex/ledger.js';
import { callOfHook, detailsOf } from '../../src/codex/tools.js';
import { describeCall } from '../../src/core/call.js';

/** The gate under a supervisor that denies what has DENIED in it. */
function gated() {
  const [observed, waiting] = [[], []];
  const supervisor = {
    judge: () => ({}),
    expect: (respond) => waiting.push(respond),
    observe(event) {
      observed.push(event);
      const isDenied = JSON.stringify(event).includes('DENIED');
      waiting[event.request - 1]?.(isDenied ? { kind: 'deny', reason: 'No.' } : { kind: 'allow' });
    },
  };
  const link = createLink(supervisor, new AbortController().signal, '/p', (call) => detailsOf(call, '/p'));
  const ledger = createLedger();
  const gate = createGate({ link, ledger, workspace: '/p', shell: () => '/bin/bash', explain() {}, onJudged() {} });
  const inspect = (method, params) => new Promise((resolve) => gate.inspect(method, params, resolve));
  const announce = (tool_name, command, more = {}) =>
    gate.announce({ tool_name, tool_input: { command }, tool_use_id: 'a', tool_target_is_remote: true, ...more });
  const start = (line, more = {}) =>
    inspect('process/start', {
      argv: ['/bin/bash', '-c', line],
      cwd: 'file:///p',
      metadata: { toolCallId: 'a' },
      ...more,
    });
  async function beginPatch(...changes) {
    await announce('apply_patch', 'the patch');
    ledger.get('a').item = { type: 'fileChange', status: 'inProgress', changes };
  }
  return { gate, ledger, observed, inspect, announce, start, beginPatch };
}

test('a command is judged as the executor gets it, in its own folder', async () => {
  const { announce, start, observed } = gated();
  await announce('Bash', 'ls');
  expect(await start('rm DENIED', { cwd: 'file:///p/a%20b' })).toBe('No.');
  expect(observed).toMatchObject([{ input: { command: 'rm DENIED' }, cwd: '/p/a b', folder: 'a b' }]);
});

test('another program than the shell is judged with the line', async () => {
  const { announce, start, observed } = gated();
  await announce('Bash', 'ls -l');
  await start('', { argv: ['/p/bash', '-c', 'ls -l'] });
  expect(observed[0].input.command).toBe("/p/bash -c 'ls -l'");
});

test.each([
  ['no hook announced', { metadata: { toolCallId: 'b' } }],
  ['comes without its id', { metadata: {} }],
  ['has a terminal', { tty: true }],
  ['takes input', { pipeStdin: true }],
])('a command that %s is refused', async (_name, more) => {
  const { announce, start, observed } = gated();
  await announce('Bash', 'ls');
  expect([await start('ls', more), observed]).toEqual([expect.stringContaining('Chaperone'), []]);
});

test.each([false, undefined])('a command whose target is not known to be remote is refused: %s', async (remote) => {
  expect(await gated().announce('Bash', 'ls', { tool_target_is_remote: remote })).toContain('outside');
});

test('an approval that no hook announced ends the run, and one for another executor is declined', async () => {
  const { gate, announce, observed } = gated();
  await announce('Bash', 'ls');
  const requests = [{ itemId: 'a' }, { itemId: 'a', environmentId: 'local' }, { itemId: 'a', kind: 'writeStdin' }];
  expect([requests.map(gate.approve), observed]).toEqual([[true, false, false], []]);
  expect([gate.approve({ itemId: 'b' }), gate.approveTool()]).toEqual([false, false]);
  expect(observed.map(({ reason }) => reason)).toEqual(['hooks_unavailable', 'hooks_unavailable']);
});

test('a patch is judged once and whole, and may touch only its own paths', async () => {
  const { beginPatch, inspect, observed } = gated();
  await beginPatch({ path: '/p/old', kind: { type: 'update', move_path: '/p/d/new' } });
  const steps = [
    ['fs/createDirectory', 'd'],
    ['fs/writeFile', 'd/new'],
    ['fs/remove', 'old'],
    ['fs/writeFile', 'other'],
    ['fs/remove', 'd'],
    ['fs/copy', 'old'],
  ];
  const refusals = await Promise.all(steps.map(([method, path]) => inspect(method, { path: `file:///p/${path}` })));
  expect(refusals.map(Boolean)).toEqual([false, false, false, true, true, true]);
  expect(observed).toMatchObject([{ tool: 'apply_patch', input: { add: ['/p/d/new'], delete: ['/p/old'] } }]);
});

test('one denied path keeps the others from being written', async () => {
  const { beginPatch, inspect } = gated();
  await beginPatch({ path: '/p/fine', kind: { type: 'add' } }, { path: '/p/DENIED', kind: { type: 'add' } });
  expect(await inspect('fs/writeFile', { path: 'file:///p/fine' })).toBe('No.');
});

test.each([
  ['fs/readFile', {}, false],
  ['fs/open', {}, false],
  ['fs/open', { mode: 'replace' }, true],
  ['fs/writeBlock', {}, true],
  ['process/spawn', {}, true],
])('%s %j without a call is refused: %s', async (method, params, isRefused) => {
  expect(Boolean(await gated().inspect(method, params))).toBe(isRefused);
});

test('a call that starts only after its reply was reported is still known, and judged', async () => {
  const { gate, ledger, announce, start } = gated();
  await announce('Bash', 'rm DENIED');
  expect([ledger.takeOutcomes('main').length, ledger.takeOutcomes('main').length]).toEqual([1, 0]);
  expect([gate.approve({ itemId: 'a' }), await start('rm DENIED')]).toEqual([true, 'No.']);
});

test.each([
  ['view_image', 'view_image a.png'],
  ['message_userrequest_user_input', 'request_user_input'],
])("the hook's %s is named %s", (tool_name, name) => {
  expect(describeCall(callOfHook({ tool_name, tool_input: { path: 'a.png' } }))).toBe(name);
});
