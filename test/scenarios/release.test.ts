import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectKept, outputOf, type Surface } from '../release/facts.js';
import { restoreState } from '../release/state.js';
import { bash, DONE, scenario } from '../support/scenario.js';

/** Claude Code reports these in its own time. */
const LATE = /^\$\.usage\.(costUsd|models\[\])/;
/** Once a call is answered, these depend on how far the agent has got. */
const CHANGING = /^\$\.(pending\[\]|currentCall)/;

test('a run of the release is resumed to PASS, and is steered with the released commands', async () => {
  const s = await scenario({
    git: false,
    script: [
      ...['the-shed', 'the-house', 'the-fence'].map((what) => bash(`frobnicate ${what}`)),
      bash('echo done > escalated.txt'),
      DONE,
    ],
  });
  rmSync(s.project, { recursive: true });
  const { runs, stored } = restoreState(s.root);
  const { sessionId } = JSON.parse(stored('escalated', 'result.json'));

  const flags = ['--claude', s.agent, '--no-sandbox', '--approve', '--on-escalate', 'wait', '--detach', '--json'];
  const started = await s.cli(['resume', runs.escalated, ...flags]);
  expect(started.exitCode, String(started.stderr)).toBe(0);
  const { runId } = JSON.parse(String(started.stdout));
  const today: Surface = { '--detach': outputOf(started) };
  async function observe(command: string, ...args: string[]) {
    today[command] = outputOf(await s.cli([command, runId, ...args, '--json'])).filter((fact) => !LATE.test(fact));
  }
  const untilHeld = (call: string) => expect.poll(() => s.view(runId).held).toMatchObject([{ call }]);

  await untilHeld('frobnicate the-house');
  for (const command of ['wait', 'report', 'status', 'pause', 'resume']) await observe(command);
  await observe('send', 'Leave the house alone');
  await observe('deny');
  await untilHeld('frobnicate the-fence');
  await observe('approve');
  for (const command of ['deny', 'approve']) today[command] = today[command].filter((fact) => !CHANGING.test(fact));

  const { exitCode, data } = await s.json(['wait', runId]);
  expect({ exitCode, ...data }).toMatchObject({ exitCode: 0, verdict: 'PASS', resumedFrom: runs.escalated, sessionId });
  expect(s.model.requests[0].conversation).toMatch(/Write escalated\.txt[\s\S]*needs the approval of a person/);
  expect(s.ran()).toEqual(['frobnicate the-shed', 'frobnicate the-fence']);
  // The released run wrote begun.txt. What the runs before it left is in its baseline.
  expect(data.changes.files.map(({ path }) => path)).toEqual(['begun.txt', 'escalated.txt']);
  expectKept('live.txt', today);
});
