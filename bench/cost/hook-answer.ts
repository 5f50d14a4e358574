import { runToPass } from '../support/command.js';
import { type Measurement, quantile } from '../support/figures.js';
import { type Job, runFakeAgent } from './fake-job.js';
import { runWithoutChaperone } from './floor.js';

const JOB = { unit: 'calls', count: 1000, pauseMs: 3 } satisfies Job;
const LIMIT_MS = 5;

function describe(times: number[]): string {
  const at = (share: number): string => quantile(times, share).toFixed(2);
  return `p99 ${at(0.99)} ms (median ${at(0.5)}, slowest ${at(1)})`;
}

export async function measureHookAnswer(): Promise<Measurement> {
  const floor = await runFakeAgent(JOB, (stage, agent) =>
    runWithoutChaperone(stage, {
      agent,
      hooked: true,
      isDone: () => stage.notes('report').at(-1)?.endsWith('}') === true,
    }),
  );
  const { answerMs } = await runFakeAgent(JOB, runToPass);
  return {
    rows: [
      { what: 'hook answer, floor', measured: describe(floor.answerMs) },
      {
        what: 'hook answer, journal write included',
        measured: describe(answerMs),
        target: { text: `p99 under ${LIMIT_MS} ms`, met: quantile(answerMs, 0.99) < LIMIT_MS },
      },
    ],
    method: `A fake agent on the real hook port times both hooks of ${JOB.count} calls (Read, Edit and Bash pipelines),
      ${JOB.pauseMs} ms apart, from the request to the end of the answer. The first, cold ones count too.`,
  };
}
