import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { HOUR } from '../../src/core/duration.js';
import { statusOf } from '../../src/core/status.js';
import { withClosingLimit } from '../../src/runs/closing-limit.js';
import { fakeProject } from '../support/fake-agent.js';
import { sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { passAsleep, passAwake } from '../support/time.js';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

/** A git that never gets through the project's files once `block` is called, as with a huge amount of them. */
function slowGit(command = 'diff-files') {
  const bin = tempDir();
  const stall = `[ -e ${bin}/blocked ] && case "$*" in *${command}*) touch ${bin}/reached; exec sleep 600; esac`;
  writeFiles(bin, { git: `#!/bin/sh\n${stall}\nexec ${sh(bin, 'command -v git')} "$@"\n` });
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  return {
    block: () => writeFiles(bin, { blocked: '' }),
    reached: () => expect.poll(() => existsSync(join(bin, 'reached'))).toBe(true),
  };
}

test('the deadline interrupts the first snapshot, and says so', async () => {
  const [p, git] = [fakeProject(), slowGit()];
  git.block();
  const running = p.run((agent) => agent.bash('ls'), { timeout: '1h', setup: 'true' });
  await git.reached();
  passAwake(3_600_000);
  const result = await running;
  expect(result).toMatchObject({ verdict: 'TIMEOUT', summary: expect.stringContaining("read the project's files") });
});

test('time asleep puts the deadline off, and is no stall', async () => {
  const p = fakeProject();
  const statuses = [];
  const onEvent = ({ type }, view) => ['started', 'slept'].includes(type) && statuses.push(statusOf(view, Date.now()));
  async function work(agent) {
    await agent.edit({ first: '' });
    passAsleep(8 * HOUR);
    await expect.poll(() => statuses.length).toBe(2);
    await agent.stop();
  }
  expect(await p.run(work, { timeout: '1h' }, { onEvent })).toMatchObject({
    verdict: 'PASS',
    recoveries: [],
    changes: { files: [{ path: 'first' }] },
  });
  const [before, after] = statuses.map(({ deadline }) => Date.parse(deadline));
  expect((after - before) / HOUR).toBeCloseTo(8, 1);
});

test('the deadline interrupts the reading of a huge protected file', async () => {
  const p = fakeProject();
  p.sh('truncate -s 500G huge');
  const result = await p.run((agent) => agent.stop(), { timeout: '1s', protect: ['huge'] });
  expect(result).toMatchObject({ verdict: 'TIMEOUT', summary: expect.stringContaining("read the project's files") });
});

test('the deadline interrupts the checkout of a worktree, which is taken back', async () => {
  const p = fakeProject();
  slowGit('--hard').block();
  const running = p.run((agent) => agent.stop(), { timeout: '1s', worktree: true });
  await expect(running).rejects.toThrow(/the checkout took longer than --timeout/);
  expect([p.sh('git branch'), p.sh('git worktree list | wc -l')]).toEqual(['* main', '1']);
});

test('Ctrl+C interrupts the closing, and the verdict and the reports stand', async () => {
  const [p, git, interrupt] = [fakeProject(), slowGit(), new AbortController()];
  const onEvent = ({ type }) => type === 'verdict' && git.block();
  const work = (agent) => agent.bash('kubectl delete pod a');
  const running = p.run(work, {}, { signal: interrupt.signal, onEvent });
  await git.reached();
  interrupt.abort('SIGINT');
  const { reason, warnings, artifacts } = await running;
  expect(warnings).toContain('The changes are not known: closing the run was interrupted');
  expect([reason, JSON.parse(readFileSync(artifacts.result, 'utf8')).reason]).toEqual(['policy', 'policy']);
});

test.each([
  ['the deadline', 70_000, undefined],
  ['the interrupt', 10_000, AbortSignal.abort()],
])('closing gets a short grace after %s', async (cause, allowed, interrupt) => {
  vi.useFakeTimers();
  await withClosingLimit({ deadline: Date.now() + 60_000, interrupt }, async (signal) => {
    vi.advanceTimersByTime(allowed - 1);
    expect(signal.aborted).toBe(false);
    vi.advanceTimersByTime(1);
    expect(signal.reason.message).toContain(`after ${cause}`);
  });
});
