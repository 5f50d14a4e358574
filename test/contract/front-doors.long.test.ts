// The other ways to start work, with the real Codex. test/scenarios/ and test/temporal/ have them with Claude Code.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startTemporal } from '../../bench/support/temporal.js';
import { serveCommand } from '../mcp/support.js';
import { runAction } from '../report/workflow.js';
import { codex } from '../support/codex.js';
import { apiError, bash, DONE, scenario } from '../support/scenario.js';
import { tempDir } from '../support/temp.js';

const WORK = [bash('sudo true'), bash('echo hi > made'), DONE];
const NO_CREDIT = apiError(400, 'invalid_request_error', 'Your credit balance is too low');

test('MCP starts a run of Codex', async () => {
  const files = { 'chaperone.yaml': `agent: codex\ncodex: ${codex}\nverify: test -f made\n` };
  const s = await scenario({ on: 'codex', files, script: WORK });
  const server = await serveCommand(s, []);
  const { runId } = await server.call('start_run', { task: 'Make it' });
  expect(await server.call('wait_run', { runId, seconds: 100 })).toMatchObject({ verdict: 'PASS', files: ['made'] });
  expect([s.view().decisions.denied, s.ran()]).toEqual([1, []]);
});

test('the action runs Codex', async () => {
  const s = await scenario({ on: 'codex', script: WORK });
  const inputs = { task: 'Make it', verify: 'test -f made', agent: 'codex', args: `--codex=${codex}` };
  const { exitCode, log, outputs, summary } = await runAction({ workspace: s.project, inputs, env: s.env });
  expect([exitCode, outputs.verdict], log).toEqual([0, 'PASS']);
  expect(readFileSync(outputs.patch, 'utf8')).toContain('+hi');
  expect(summary).toContain('sudo true');
  expect(s.ran()).toEqual([]);
});

test('a Temporal worker does a task with Codex', async () => {
  const server = await startTemporal(tempDir());
  onTestFinished(() => server.kill());
  const s = await scenario({ on: 'codex', files: { 'TODO.md': '- [ ] Make it\n' }, script: WORK });
  s.sh('git clone -q --bare . ../remote.git; git remote add origin ../remote.git; git clone -q ../remote.git ../clone');
  const temporal = ['--temporal', server.address, '--no-sandbox'];
  const own = { cwd: join(s.root, 'clone'), env: { ...s.env, CHAPERONE_HOME: join(s.root, 'worker') } };
  const worker = s.cli(['worker', ...temporal, ...s.agentFlags], own);
  const backlog = s.cli(['backlog', 'run', 'TODO.md', '--json', '--verify', 'true', ...temporal, ...s.agentFlags]);

  const { exitCode, stdout, stderr } = await Promise.race([backlog, worker]);
  expect(exitCode, String(stderr)).toBe(0);
  expect(s.sh(`git show ${JSON.parse(String(stdout)).branch}:made`)).toBe('hi\n');
  expect([s.model.requests.length, s.ran()]).toEqual([3, []]);
});

test('a backlog begins with Claude Code, which loses its credit, and Codex finishes and reviews it', async () => {
  const isReview = ({ conversation }) => conversation.includes('You are reviewing');
  const work = [bash('echo codex >> two'), DONE, bash('cp two three'), DONE];
  const s = await scenario({
    files: { 'TODO.md': '- [ ] Add one\n- [ ] Add two (depends on 1)\n- [ ] Add three (depends on 2)\n' },
    script: [bash('echo claude > one'), DONE, bash('echo claude > two'), NO_CREDIT],
    otherScript: [(request) => (isReview(request) ? { text: 'REVIEW: approve' } : work.shift())],
  });
  const roles = ['--fallback-agent', 'codex', '--review-agent', 'codex', '--max-total-tokens', '9000000'];
  const flags = [...s.agentFlags, ...roles, '--verify', 'test -f one'];
  const { exitCode, stdout, stderr } = await s.cli(['backlog', 'run', 'TODO.md', '--json', ...flags]);
  expect(exitCode, String(stderr)).toBe(0);

  const { branch, counts, state, usage } = JSON.parse(String(stdout));
  expect([counts.merged, s.sh(`git show ${branch}:one ${branch}:three`)]).toEqual([3, 'claude\nclaude\ncodex\n']);
  expect([state, usage.costUsd]).toEqual(['finished', null]);
  // Claude Code is asked no more once it has refused.
  expect(s.model.requests).toHaveLength(4);
  expect([s.model, s.otherModel].map(({ requests }) => requests.filter(isReview).length)).toEqual([0, 3]);
  expect(s.otherModel.requests.find((request) => !isReview(request)).conversation).toMatch(/Add two.*added: two/s);
  const messages = s.sh(`git log --reverse --format=%B main..${branch}`);
  expect(messages.match(/(?<=^Chaperone-Agent: ).*/gm)).toEqual(['claude', 'claude, codex', 'codex']);
  expect(messages.match(/(?<=^Chaperone-Reviewer: ).*/gm)).toEqual(['codex', 'codex', 'codex']);
  await expect.poll(s.processes).toEqual([]);
});
