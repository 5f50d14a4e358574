import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MINUTE, SECOND } from '../../src/core/duration.js';
import { LATEST_ARTIFACTS } from '../../src/core/layout.js';
import { bash, type Reply } from '../../src/demo/replies.js';
import { runArguments, startCommand } from '../support/command.js';
import { describeSpread, type Measurement } from '../support/figures.js';
import { withStage } from '../support/stage.js';
import { waitUntil } from '../support/wait.js';

const RUNS = 5;
const LIMIT = 5 * SECOND;
const files = { 'daemon.sh': `#!/bin/sh\nsh -c 'trap "" TERM HUP; while :; do sleep 1; done' >/dev/null 2>&1 &\n` };

function timeReaping(): Promise<number> {
  let isWaiting = false;
  function hang(): Reply {
    isWaiting = true;
    return { fault: 'hang' };
  }
  return withStage({ files, script: [bash('./daemon.sh'), hang] }, async (stage) => {
    const { child } = startCommand(stage, runArguments());
    if (!(await waitUntil(() => isWaiting, MINUTE))) throw new Error('the daemon was never started');
    const killedAt = performance.now();
    child.kill('SIGKILL');
    const result = join(stage.project, LATEST_ARTIFACTS, 'result.json');
    const isOver = (): boolean => existsSync(result) && stage.processes().length === 0;
    if (!(await waitUntil(isOver, MINUTE, 20))) throw new Error('the reaper did not close the run');
    return performance.now() - killedAt;
  });
}

export async function measureReaper(): Promise<Measurement> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push(await timeReaping());
  const target = { text: `under ${LIMIT / SECOND} s`, met: Math.max(...times) < LIMIT };
  return {
    rows: [{ what: 'from SIGKILL to a verdict and no process', measured: describeSpread(times), target }],
    method: `The supervisor is killed while the published CLI waits for the model, beside a daemon that ignores SIGTERM;
      median and range of ${RUNS} runs.`,
  };
}
