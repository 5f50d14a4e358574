import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../src/core/duration.js';
import type { Reply } from '../../src/demo/replies.js';
import { listRunFolders } from '../../src/journal/folders.js';
import { readView } from '../../src/journal/read.js';
import { runToPass } from '../support/command.js';
import type { Measurement } from '../support/figures.js';
import { withStage } from '../support/stage.js';
import { DONE } from '../support/tasks.js';
import { waitUntil } from '../support/wait.js';
import { cpuSeconds, residentMegabytes, supervisorAndReaper } from './footprint.js';

const SETTLE = 5 * SECOND;
const WINDOW = 60 * SECOND;
const LIMIT_PERCENT = 1;

async function watch(state: string): Promise<{ percent: number; megabytes: number }> {
  await sleep(SETTLE);
  const [view] = listRunFolders(state).map(readView);
  if (!view?.agent) throw new Error('the run has no agent');
  const pids = supervisorAndReaper(view.started.supervisor.pid, view.agent.pid);
  const before = cpuSeconds(pids);
  await sleep(WINDOW);
  return { percent: (100 * (cpuSeconds(pids) - before) * SECOND) / WINDOW, megabytes: residentMegabytes(pids) };
}

export async function measureIdle(): Promise<Measurement> {
  const model = { isAsked: false, mayAnswer: false };
  async function answerLate(): Promise<Reply> {
    model.isAsked = true;
    await waitUntil(() => model.mayAnswer, 2 * WINDOW, 500);
    return DONE;
  }
  const [{ percent, megabytes }] = await withStage({ script: [answerLate] }, (stage) => {
    const watched = waitUntil(() => model.isAsked, MINUTE)
      .then(() => watch(stage.state))
      .finally(() => {
        model.mayAnswer = true;
      });
    return Promise.all([watched, runToPass(stage)]);
  });
  return {
    rows: [
      {
        what: 'idle CPU',
        measured: `${percent.toFixed(2)}% of a core`,
        target: { text: `under ${LIMIT_PERCENT}%`, met: percent < LIMIT_PERCENT },
      },
      { what: 'idle memory', measured: `${megabytes.toFixed(0)} MB` },
    ],
    method: `Supervisor and reaper over ${WINDOW / SECOND} s, while the published CLI waits for the model's answer.`,
  };
}
