// The stages of a run, and what brings it back on course.
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/core/agent-names.js';
import { bash, DONE, HANG, scenario } from '../support/scenario.js';
import { recoveriesOf, write } from './support.js';

const HISTORY = { claude: '~/.claude/projects/*/*.jsonl', codex: '~/.codex/sessions/*/*/*/*.jsonl' };
/** Codex reports no cost. */
const MEASURE = { claude: 'costUsd', codex: 'inputTokens' };

describe.each(AGENT_NAMES)('%s', (on) => {
  test('--plan always allows only reading and the plan, which then goes into the task', async () => {
    const s = await scenario({
      on,
      script: (p) => [
        bash('cat README.md'),
        bash('touch early'),
        write(p, 'acceptance/plan.md', '1. Sand the wall\n'),
        { text: 'Planned.' },
        bash('touch late'),
        DONE,
      ],
    });
    const result = await s.run(['--plan', 'always', '--protect', 'acceptance/**']);
    expect(result).toMatchObject({
      verdict: 'PASS',
      planned: true,
      fixRounds: 0,
      decisions: { allowed: 3, denied: 1 },
    });
    expect([s.has('early'), s.has('late')]).toEqual([false, true]);
    expect(s.told()[2]).toContain('acceptance/plan.md');
    expect(s.told()[4]).toContain('Sand the wall');
    expect(s.events().flatMap((event) => (event.type === 'stage' ? [event.stage] : []))).toEqual([
      'plan',
      'implement',
      'verify',
    ]);
  });

  test('a model that never answers is a stall; the nudge mends it, and the task is kept', async () => {
    const s = await scenario({ on, script: [HANG, DONE] });
    const result = await s.run(['--stall-timeout', '5s'], 'Paint the shed');
    expect([result.verdict, recoveriesOf(result)]).toEqual(['PASS', ['nudge recovered']]);
    expect(s.model.requests[1].conversation).toMatch(/Paint the shed[\s\S]*Chaperone interrupted you/);
  });

  test('a crashed agent is resumed with its history, and the usage is summed over both', async () => {
    const costly = { input: 100_000, output: 0 };
    const s = await scenario({
      on,
      script: [{ ...bash('echo remem""bered'), usage: costly }, HANG, { ...DONE, usage: costly }],
    });
    const running = s.run(['--verify', 'until [ -e go ]; do sleep 0.05; done']);
    const spent = () => s.view().usage[MEASURE[on]];
    await s.asked(2);
    await expect.poll(spent).toBeGreaterThan(0);
    // An agent saves its history a moment late.
    await expect.poll(() => s.sh(`cat ${HISTORY[on]}`)).toContain('remembered');
    const first = spent();
    process.kill(s.view().agent.pid, 'SIGKILL');
    await expect.poll(spent).toBeGreaterThan(first);
    s.sh('touch go');
    const result = await running;
    expect([result.verdict, recoveriesOf(result), result.usage.inputTokens]).toEqual([
      'PASS',
      ['restart recovered'],
      200_000,
    ]);
    expect(result.usage[MEASURE[on]]).toBeCloseTo(2 * first, 2);
    expect(s.model.requests[2].conversation).toContain('remembered');
    expect(s.processes()).toEqual([]);
  });

  test('one failing command, whatever its timings, is told once and then ends the run', async () => {
    const files = { 'test.sh': '#!/bin/sh\necho "1 failed in $(date +%N | cut -c1-3)ms"; exit 1\n' };
    const s = await scenario({ on, files, script: [bash('./test.sh')] });
    expect(await s.run()).toMatchObject({
      exitCode: 3,
      reason: 'loop',
      trigger: './test.sh',
      decisions: { allowed: 5 },
    });
    expect(s.told().filter((news) => news.includes('you are in a loop'))).toHaveLength(1);
  });
});
