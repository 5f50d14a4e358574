import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { cliPath } from '../support/cli.js';
import { expectKept, inputsOf, outputOf, promisesOf, type Surface } from './facts.js';
import { openState } from './state.js';

/** Newest first. */
const ENDINGS = {
  lost: { verdict: 'ESCALATE', reason: 'supervisor_lost' },
  escalated: { verdict: 'ESCALATE', reason: 'policy' },
  detached: { verdict: 'PASS', reason: 'verified' },
  stalled: { verdict: 'TIMEOUT', reason: 'stalled' },
  worktree: { verdict: 'PASS', reason: 'verified' },
  failed: { verdict: 'FAIL', reason: 'checks_failed' },
  passed: { verdict: 'PASS', reason: 'verified' },
};

const listed = (runs) => Object.entries(ENDINGS).map(([name, ending]) => ({ runId: runs[name], ...ending }));
const linesOf = (text) => String(text).trim().split('\n');

/** The state folder, with a `json` that notes the exit code and the shape of each output. Runs go by their names. */
function observeState() {
  const state = openState();
  const today: Surface = {};
  async function json(command: string) {
    const output = await state.cli([...command.split(' ').map((word) => state.runs[word] ?? word), '--json']);
    expect(output.stderr, command).toBe('');
    today[command] = outputOf(output);
    return JSON.parse(String(output.stdout));
  }
  return { ...state, today, json };
}

test('each stored run gives the result that the release gave', async () => {
  const { json, stored, today } = observeState();
  const commands = ['wait passed', 'wait failed', 'wait stalled', 'wait escalated', 'report worktree', 'status passed'];
  for (const command of commands) {
    const { nextStep, artifacts, ...result } = JSON.parse(stored(command.split(' ')[1], 'result.json'));
    const given = await json(command);
    expect(given, command).toMatchObject(result);
    expect(given.agents, command).toMatchObject({ last: 'claude', takeovers: [], reviewed: null });
    // Later runs have replaced the files that the release named, so the result names the run's own copies.
    expect(given.artifacts).toMatchObject({ journal: artifacts.journal, recording: artifacts.recording });
    expect(readFileSync(given.artifacts.patch, 'utf8')).toBe(stored(command.split(' ')[1], 'changes.patch'));
  }
  expect(await json('wait detached failed')).toMatchObject([ENDINGS.detached, ENDINGS.failed]);
  expectKept('results.txt', today);
});

test('the watchdog closes the lost run, and every run is listed and counted', async () => {
  const { json, runs, today } = observeState();
  expect((await json('watchdog')).findings).toContainEqual(
    expect.objectContaining({ runId: runs.detached, kind: 'uncollected' }),
  );
  expect(await json('list')).toMatchObject(listed(runs));
  expect(await json('stats')).toMatchObject({
    runs: 7,
    verdicts: { PASS: 3, FAIL: 1, ESCALATE: 2, TIMEOUT: 1 },
    mostDenied: expect.arrayContaining([expect.objectContaining({ call: 'sudo ls', count: 1 })]),
  });
  // Today's build measured this, against the baseline that the release took.
  expect((await json('report lost')).changes.files).toMatchObject([{ path: 'lost.txt', status: 'added' }]);
  expect((await json('policy replay passed')).refused).toMatchObject([
    { call: 'sudo ls' },
    { call: 'unheard-of build' },
  ]);
  expectKept('overviews.txt', today);
});

test.each([
  ['text', /FAIL[\s\S]*check\.sh failed/],
  ['markdown', /FAIL[\s\S]*wrong\.txt/],
  ['junit', /<testsuite[\s\S]*<failure/],
  ['html', /<html(?=[\s\S]*Claude Code started)[\s\S]*wrong\.txt/],
])('a stored run is reported as %s', async (format, content) => {
  const { cli, runs } = openState();
  const report = await cli(['report', runs.failed, '--format', format]);
  expect(report).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(content) });
});

test("a stored run's log and journal are printed whole", async () => {
  const { cli, runs, stored } = openState();
  expect(linesOf((await cli(['logs', runs.passed])).stdout)).toEqual(linesOf(stored('passed', 'terminal.log')));
  const eventsOf = (text) => linesOf(text).map((line) => JSON.parse(line));
  const { stdout } = await cli(['logs', runs.passed, '--json']);
  expect(eventsOf(stdout)).toMatchObject(eventsOf(stored('passed', 'journal.jsonl')));
});

test('the MCP server keeps its tools, and serves the stored runs', async () => {
  const { project, env, runs } = openState();
  const client = new Client({ name: 'test', version: '1.0.0' });
  const args = [cliPath, 'mcp', '--verify', 'true'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: project, env }));
  onTestFinished(() => client.close());

  const today: Surface = {};
  for (const { name, inputSchema, outputSchema } of (await client.listTools()).tools) {
    today[`${name} takes`] = inputsOf(inputSchema);
    today[`${name} gives`] = promisesOf(outputSchema);
  }
  expectKept('mcp.txt', today);

  // The client checks each answer against its tool's schema.
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
  for (const { runId, ...ending } of listed(runs)) expect(await call('get_run', { runId })).toMatchObject(ending);
  expect(await call('wait_run', { runId: runs.detached })).toMatchObject(ENDINGS.detached);
  expect(await call('list_runs', {})).toMatchObject({ total: 7, runs: listed(runs) });
});
