import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { renderText } from '../../src/report/text.js';
import { type Actor, fakeProject } from '../support/fake-agent.js';
import { tempDir } from '../support/temp.js';

/** A runner that speaks TAP: each file in test/ is one test, which passes if answer.txt has the file's word in it. */
const RUNNER = `n=0; failed=0
for file in test/*; do
  n=$((n + 1))
  if grep -q "$(cat "$file")" answer.txt; then echo "ok $n - \${file#test/}"; else failed=1; echo "not ok $n - \${file#test/}"; fi
done
echo "1..$n"; exit $failed
`;
const verify = 'sh run.sh';
const FIX = { 'answer.txt': 'one two\n' };

const project = (files = {}) =>
  fakeProject({ 'run.sh': RUNNER, 'answer.txt': 'one\n', 'test/first': 'one', 'test/second': 'two', ...files });

/** An agent that makes each set of edits in turn and stops after it. It notes what it is told at each stop. */
function turns(...edits: Record<string, string | null>[]) {
  const told: string[] = [];
  async function script(agent: Actor) {
    for (let turn = 0; ; turn++) {
      await agent.edit(edits[turn] ?? {});
      const { kind, reason } = await agent.stop('I added no tests.\n\nSTATUS: complete');
      if (kind !== 'block') return;
      told.push(reason);
    }
  }
  return Object.assign(script, { told });
}

test('the evidence and the words of the agent are in the verdict and in every report', async () => {
  const p = project({ 'test/old': 'never' });
  const result = await p.run(turns({ ...FIX, 'test/third': 'one two' }), { verify, allowFailing: 'old' });
  const line = 'Proven: 1 test fixed, 1 new test fails without the change (1 was failing before, and is excused)';
  expect(renderText(result).split('\n').slice(0, 2)).toEqual(['✅ PASS — Do the task', line]);
  expect(renderText(result)).toContain('Agent: I added no tests.\n');
  expect(result.evidence).toMatchObject({ fixed: ['second'], added: ['third'], stillFailing: ['old'], broken: [] });
  for (const file of ['markdown', 'junit', 'result'])
    expect(readFileSync(result.artifacts[file], 'utf8')).toContain(line);
  expect(readFileSync(result.artifacts.junit, 'utf8')).not.toContain('<failure');
  expect(existsSync(join(p.state, 'runs', result.runId, 'trials'))).toBe(false);
});

test('a FAIL whose failures are all old suggests --allow-failing, and that step passes with the first proof', async () => {
  const p = project({ 'test/old': 'never' });
  const agent = turns(FIX);
  const failed = await p.run(agent, { verify, fixRounds: 1 });
  expect(agent.told[0]).toContain('- old (it failed before your work too)');
  expect(failed.nextStep).toBe(`chaperone resume ${failed.runId} --allow-failing '*'`);
  expect(failed.evidence.summary).toBe('Not proven: 1 test fixed, none broken (1 was failing before)');
  const resumed = await p.resume(failed.runId, turns(), { flags: { allowFailing: '*' } });
  expect([resumed.verdict, resumed.evidence.fixed]).toEqual(['PASS', ['second']]);
});

test('a resumed run whose first run had no trials tries the old project in a copy', async () => {
  const p = project();
  const first = await p.run(turns(FIX), { verify, trials: false });
  expect(first.evidence.summary).toBe('Evidence unknown: the trials are turned off');
  expect((await p.resume(first.runId, turns(), { flags: { trials: true } })).evidence.level).toBe('proven');
});

describe('a bent test', () => {
  const BEND = { 'test/second': 'one' };

  test('is a warning on a PASS', async () => {
    const result = await project().run(turns(BEND), { verify });
    expect([result.verdict, result.evidence.level]).toEqual(['PASS', 'doubtful']);
    expect(result.warnings).toEqual([expect.stringContaining('"second"')]);
  });

  test('goes back once under --strict, and then escalates', async () => {
    const agent = turns(BEND);
    const result = await project().run(agent, { verify, strict: true });
    expect([result.reason, result.fixRounds, agent.told]).toEqual([
      'tampered',
      1,
      [expect.stringContaining('"second"')],
    ]);
  });

  test('is no doubt with --may-change', async () => {
    const result = await project().run(turns(BEND), { verify, strict: true, mayChange: 'test' });
    expect([result.verdict, result.evidence.level]).toEqual(['PASS', 'unproven']);
  });
});

test.each([
  [{ 'test/third': 'three' }, 'verified'],
  [{}, 'unproven'],
])('--require-proof asks for a test, and after %j the run is %s', async (edits, reason) => {
  const agent = turns({ 'answer.txt': 'one two three\n' }, edits);
  const result = await project(FIX).run(agent, { verify, requireProof: true, fixRounds: 1 });
  expect([result.reason, agent.told]).toEqual([reason, [expect.stringContaining('Add a test that fails without')]]);
});

test('hidden tests cannot be read, are told only as a count, and leave no trace in the project', async () => {
  const hidden = tempDir({ 'test/secretly': 'three' });
  const p = project();
  const agent = turns(FIX);
  const reads = [];
  const result = await p.run(
    async (actor) => {
      reads.push(await actor.bash(`cat ${hidden}/test/secretly`), await actor.bash(`grep -r three ${hidden}/..`));
      await agent(actor);
    },
    { verify, hidden, fixRounds: 1, policy: 'trusting' },
  );
  expect(reads.map(({ kind }) => kind)).toEqual(['deny', 'deny']);
  expect([result.reason, result.evidence.summary]).toEqual(['checks_failed', 'Not proven: 1 hidden test failed']);
  expect(agent.told).toEqual([
    expect.stringMatching(/^The checks passed, but 1 hidden test failed\. You cannot see them/),
  ]);
  expect(p.sh('grep -rl "ok . - secretly" . || true')).toBe('');
  expect((await p.resume(result.runId, turns({ 'answer.txt': 'one two three\n' }))).verdict).toBe('PASS');
});

test.each([
  [{ hidden: 'test' }, /must lie outside the project/],
  [{ hidden: '/no/such/folder' }, /no such folder/],
  [{ requireProof: true, trials: false }, /--require-proof needs the trials/],
  [{ requireProof: true, verify: false }, /--require-proof needs checks/],
  [{ review: true, screenOnly: true }, /--review does not go with --screen-only/],
])('%j is refused before the start', async (flags, message) => {
  await expect(project().run(turns(), flags)).rejects.toThrow(message);
});

describe('--review', () => {
  function reviewed(...answers: string[]) {
    const launches = [];
    const writes = [];
    async function script(agent: Actor) {
      launches.push({ ...agent.briefing, model: agent.launch.model });
      if (!agent.launch.isReviewer)
        return turns(launches.length === 1 ? { 'answer.txt': 'one two @/etc/passwd\n' } : {})(agent);
      writes.push(
        (await agent.bash('git diff')).kind,
        (await agent.bash('touch x')).kind,
        (await agent.bash('npm test')).kind,
      );
      while ((await agent.stop(answers.shift() ?? 'Hmm.')).kind === 'block');
    }
    return Object.assign(script, { launches, writes });
  }

  test('findings go back to the first conversation, and an approval passes', async () => {
    const agent = reviewed('It lacks three.\nREQUIREMENT: Four | done: no\nREVIEW: reject', 'Good.\nREVIEW: approve');
    const result = await project().run(agent, { verify, reviewModel: 'careful' });
    const [worker, reviewer, again] = agent.launches;
    expect(result).toMatchObject({ verdict: 'PASS', fixRounds: 1, review: { verdict: 'approve', findings: 'Good.' } });
    expect([result.sessionId, again.sessionId, again.resume]).toEqual([worker.sessionId, worker.sessionId, true]);
    expect(result.agentReport).toMatch(/^I added no tests/);
    expect(again.prompt).toContain('It lacks three.\n\n- Four (not found in the change; no test found)');
    expect(reviewer).toMatchObject({ model: 'careful', resume: false });
    expect(reviewer.prompt).toMatch(/Do the task[\s\S]*Proven: 1 test fixed[\s\S]*\+one two \\@\/etc\/passwd/);
    expect(reviewer.prompt).not.toContain('I added no tests');
    expect(agent.writes.slice(0, 3)).toEqual(['allow', 'deny', 'deny']);
  });

  test.each([
    ['No.\nREVIEW: reject', 'reject'],
    ['Looks fine to me.', 'unclear'],
  ])('%j is no PASS', async (answer, verdict) => {
    const result = await project().run(reviewed(answer), { verify, review: true, fixRounds: 0 });
    expect(result).toMatchObject({ verdict: 'FAIL', reason: 'review_rejected', review: { verdict } });
  });
});

describe('one tree', () => {
  const messy = `date +%N > coverage.txt; echo checked >> README.md; ${verify}`;

  test("what a check writes is not the agent's work, in this run or a resumed one", async () => {
    const p = project();
    const first = await p.run(turns(FIX), { verify: messy });
    expect(first.warnings).toEqual([expect.stringMatching(/^Files changed while the checks ran.*: README\.md\.$/)]);
    const second = await p.resume(first.runId, turns());
    for (const { changes } of [first, second]) expect(changes.files.map(({ path }) => path)).toEqual(['answer.txt']);
    expect(second.evidence.tree).toBe(first.evidence.tree);
    p.sh(`git reset -q --hard && git clean -qf && git apply --index ${second.artifacts.patch}`);
    expect(p.sh('git write-tree')).toBe(second.evidence.tree);
  });

  test('a file that a check made becomes work when the agent writes it', async () => {
    const result = await project().run(turns({ ...FIX, 'coverage.txt': 'mine' }), { verify: messy });
    expect(readFileSync(result.artifacts.patch, 'utf8')).toContain('+mine');
  });

  test('a check that hangs is named with its output, and what it wrote is left out', async () => {
    const p = project();
    const stop = new AbortController();
    // The blank lines overfill the pipe, so the first line has been passed on before the file appears.
    const hangs = 'if grep -q two answer.txt; then echo connecting; yes "" | head -c 220000; touch junk; sleep 600; fi';
    const running = p.run(turns(FIX), { verify: ['true', hangs, 'echo never'] }, { signal: stop.signal });
    await expect.poll(() => readdirSync(p.project)).toContain('junk');
    stop.abort();
    const result = await running;
    expect(result.checks).toMatchObject([
      { status: 'passed' },
      { command: hangs, cutShort: true, outputTail: 'connecting' },
    ]);
    expect([result.trigger, result.changes.files.map(({ path }) => path)]).toEqual([hangs, ['answer.txt']]);
  });

  test('what a check leaves running is gone before the next one starts', async () => {
    const checks = [
      'setsid sleep 600 >/dev/null 2>&1 & echo $! > "$HOME/pid"',
      '! grep -s State:.S "/proc/$(cat "$HOME/pid")/status"',
    ];
    expect((await project().run(turns(FIX), { verify: checks })).verdict).toBe('PASS');
  });

  test('a before trial that takes over a tenth of the timeout is stopped, and the agent goes on', async () => {
    const result = await project().run(turns(FIX), { verify: 'grep -q two answer.txt || sleep 600', timeout: '40s' });
    expect([result.verdict, result.evidence.summary]).toEqual([
      'PASS',
      expect.stringContaining('a tenth of --timeout'),
    ]);
  });
});
