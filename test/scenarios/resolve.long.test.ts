// Follow-ups and conflicts that go back to the published Claude Code, from the command line and over MCP.
import { expect, test } from 'vitest';
import { serveHere } from '../mcp/support.js';
import { bash, claude, DONE, HANG, scenario } from '../support/scenario.js';

test('a follow-up over MCP conflicts, merge_run starts a run to resolve that, and merge --resolve goes on after a kill', {
  timeout: 400_000,
}, async () => {
  const s = await scenario({
    files: { 'chaperone.yaml': `claude: ${claude}\nverify: test -s made\ntrials: false\n` },
    script: [
      ...[bash('echo first > made'), DONE],
      ...[bash('echo second > made'), DONE],
      ...[bash('echo both > made'), DONE],
      ...[bash('echo all > made'), HANG, DONE],
      ...[bash('echo final > made'), DONE],
    ],
  });
  const server = await serveHere(s, { allowMerge: true });
  const passed = async ({ runId }) => {
    expect(await server.call('wait_run', { runId, seconds: 100 })).toMatchObject({ verdict: 'PASS', files: ['made'] });
    return runId;
  };
  const first = await passed(await server.call('start_run', { task: 'Make it', worktree: true }));
  const second = await passed(await server.call('follow_up_run', { runId: first, message: 'Make it second' }));
  expect(s.told().join()).toContain('Make it second');
  expect(s.view(second).sessionId).toBe(s.view(first).sessionId);

  s.sh('echo user > made; git add made; git commit -qm user');
  const resolving = await server.call('merge_run', { runId: second, resolve: true });
  expect(resolving).toMatchObject({ outcome: 'unresolved', files: ['made'] });
  const third = await passed(resolving);
  expect(s.told().join()).toContain('These files conflict');

  s.sh('echo again > made; git commit -qam again');
  const killed = s.cli(['merge', '--resolve']);
  await s.asked(8);
  killed.kill('SIGKILL');
  await killed;
  await s.cli(['wait']);
  const { exitCode, stderr } = await s.cli(['merge', third, '--resolve']);
  expect([exitCode, s.read('made')]).toEqual([2, 'again\n']);
  const [, cure] = /`chaperone (resume \w+)`, and merge the new run/.exec(String(stderr));
  expect((await s.cli(cure.split(' '))).exitCode).toBe(0);

  s.sh('echo last > made; git commit -qam last');
  expect(await s.json(['merge', '--resolve'])).toMatchObject({ exitCode: 0, data: { outcome: 'merged' } });
  expect(s.sh('git log --format=%s; cat made')).toBe('Make it\nlast\nagain\nuser\nstart\nfinal\n');
});
