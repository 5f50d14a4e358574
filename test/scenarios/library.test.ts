import { expect, test } from 'vitest';
import { judge, loadPolicy, supervise } from '../../src/index.js';
import { bash, claude, DONE, HANG, scenario } from '../support/scenario.js';

test('supervise() reports its events and resolves with the stored result', async () => {
  const s = await scenario({ script: [bash('touch a'), DONE] });
  const types = [];
  const onEvent = ({ type }) => {
    types.push(type);
    throw new Error("a watcher's mistake");
  };
  const result = await supervise({ task: 'Do it', cwd: s.project, env: s.env, claude, verify: 'ls a', onEvent });
  expect(result).toEqual(JSON.parse(s.read('acceptance/artifacts/latest/result.json')));
  expect(result).toEqual((await s.json(['report'])).data);
  expect([result.verdict, types]).toEqual(['PASS', s.events().map(({ type }) => type)]);
});

test('an abort ends the run with a verdict, before or after the agent starts', async () => {
  const s = await scenario({ script: [HANG] });
  const options = { task: 'Do it', cwd: s.project, env: s.env, claude, verify: 'true' };
  expect(await supervise({ ...options, signal: AbortSignal.abort() })).toMatchObject({
    reason: 'interrupted',
    sessionId: null,
  });
  const controller = new AbortController();
  const running = supervise({ ...options, signal: controller.signal });
  await s.asked(1);
  controller.abort();
  expect([(await running).reason, s.processes()]).toEqual(['interrupted', []]);
});

test('bad options reject', async () => {
  const s = await scenario({ script: [] });
  await expect(supervise({ task: 'x', cwd: s.project, env: s.env })).rejects.toThrow('no checks');
});

test('judge() takes a command or a call', () => {
  const policy = loadPolicy('balanced');
  expect(judge(policy, 'git push').decision).toBe('deny');
  expect(judge(policy, { tool: 'Read', input: { file_path: 'README.md' } }).decision).toBe('allow');
});
