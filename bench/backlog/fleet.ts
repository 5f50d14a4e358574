import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { backlogFolder, followBacklog } from '../../src/backlog/store.js';
import type { BacklogResult } from '../../src/core/backlog.js';
import { MINUTE, SECOND } from '../../src/core/duration.js';
import { shellQuote } from '../../src/core/text.js';
import { startCommand } from '../support/command.js';
import { type Measurement, median } from '../support/figures.js';
import { claudeVersion, programPath } from '../support/machine.js';
import { DEFAULTS, type Stage, withStage } from '../support/stage.js';
import { hasTemporal, NOT_INSTALLED, startTemporal } from '../support/temporal.js';
import { waitUntil } from '../support/wait.js';

const SINGLE_TASKS = 7;
const TASKS_PER_WORKER = 4;
const WORK_TIME = 5 * SECOND;
const WORKER_COUNTS = [1, 2, 4];
const MOST_ADDED = 2 * SECOND;

interface Timing {
  /** From the start of a job until the coordinator has its work. */
  attemptMs: number;
  mergeMs: number;
  perMinute: number;
}

export function measureFleet(): Promise<Measurement> {
  if (!hasTemporal()) return Promise.resolve({ rows: [], method: `Not measured. ${NOT_INSTALLED}` });
  return withStage({ settings: DEFAULTS }, async (stage) => {
    const server = await startTemporal(stage.root);
    return measure(stage, server.address).finally(server.kill);
  });
}

async function measure(stage: Stage, address: string): Promise<Measurement> {
  const agent = join(stage.root, 'agent');
  const program = [process.execPath, programPath('backlog-agent')].map(shellQuote).join(' ');
  writeFileSync(agent, `#!/bin/sh\n[ "$1" = --version ] && exec echo ${claudeVersion()}\nexec ${program} "$@"\n`, {
    mode: 0o755,
  });
  const remote = join(stage.root, 'remote.git');
  git(stage, 'clone', '--bare', '.', remote);
  git(stage, 'remote', 'add', 'origin', remote);

  const local = await timeBacklog(stage, SINGLE_TASKS, 0, ['--jobs', '1', '--claude', agent]);
  await startWorker(stage, 1, ['--temporal', address, '--claude', agent]);
  const single = await timeBacklog(stage, SINGLE_TASKS, 0, ['--jobs', '1', '--temporal', address]);
  const added = single.attemptMs - local.attemptMs;

  const rates: Timing[] = [];
  let started = 1;
  for (const count of WORKER_COUNTS) {
    while (started < count) await startWorker(stage, ++started, ['--temporal', address, '--claude', agent]);
    const flags = ['--jobs', String(2 * count), '--temporal', address];
    rates.push(await timeBacklog(stage, TASKS_PER_WORKER * count, WORK_TIME, flags));
  }
  const mergeMs = median(rates.map((rate) => rate.mergeMs));
  return {
    rows: [
      {
        what: 'what Temporal and the git remote add to an attempt',
        measured: `${added.toFixed(0)} ms (${single.attemptMs} against ${local.attemptMs})`,
        target: { text: 'under 2 s', met: added < MOST_ADDED },
      },
      {
        what: `attempts a minute with ${WORKER_COUNTS.join(', ')} workers`,
        measured: rates.map(({ perMinute }) => perMinute.toFixed(1)).join(', '),
      },
      {
        what: 'a merge, its checks aside',
        measured: `${mergeMs} ms, so at most ${(MINUTE / mergeMs).toFixed(0)} a minute`,
      },
    ],
    method: `A fake agent writes one file, and the check is \`true\`. The server, a bare remote and the workers, each with
      one slot and a clone of its own, are all on this machine. The added time compares the medians of ${SINGLE_TASKS}
      attempts, one at a time. For the rates, each worker has ${TASKS_PER_WORKER} tasks of 5 s, and the whole backlog is timed.`,
  };
}

function git({ project, env }: Stage, ...args: string[]): void {
  execFileSync('git', args, { cwd: project, env, stdio: 'pipe' });
}

/** It ends with the stage. */
async function startWorker(stage: Stage, number: number, flags: string[]): Promise<void> {
  const clone = join(stage.root, `clone-${number}`);
  git(stage, 'clone', join(stage.root, 'remote.git'), clone);
  const env = { ...stage.env, CHAPERONE_HOME: join(stage.root, `state-${number}`) };
  const { child } = startCommand({ ...stage, env }, ['-C', clone, 'worker', '--jobs', '1', '--no-sandbox', ...flags]);
  let log = '';
  child.stderr.on('data', (text: string) => {
    log += text;
  });
  if (!(await waitUntil(() => log.includes('at a time'), MINUTE))) throw new Error(`a worker did not start: ${log}`);
}

async function timeBacklog(stage: Stage, count: number, workMs: number, flags: string[]): Promise<Timing> {
  const list = join(stage.root, 'list.md');
  writeFileSync(list, Array.from({ length: count }, (_, at) => `- [ ] work part${at} plain ${workMs}\n`).join(''));
  const args = ['-C', stage.project, 'backlog', 'run', list, '--json', '--verify', 'true', '--no-sandbox', ...flags];
  const outcome = await startCommand(stage, args).outcome;
  const result = outcome.result as BacklogResult | undefined;
  if (result?.counts.merged !== count) throw new Error(`not all were merged: ${outcome.stderr}`);

  const merges: number[] = [];
  let mergeStart = 0;
  followBacklog(backlogFolder(stage.state, result.backlogId), ({ type, at }) => {
    if (type === 'merge_started') mergeStart = at;
    if (type === 'merged') merges.push(at - mergeStart);
  })();
  return {
    attemptMs: median(result.tasks.map(({ durationMs }) => durationMs)),
    mergeMs: median(merges),
    perMinute: (count * MINUTE) / result.durationMs,
  };
}
