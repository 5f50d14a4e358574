import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BacklogResult } from '../../src/core/backlog.js';
import { SECOND } from '../../src/core/duration.js';
import type { ModelRequest } from '../../src/demo/model.js';
import { bash, type Reply } from '../../src/demo/replies.js';
import { bestEffort } from '../../src/system/best-effort.js';
import { residentMegabytes } from '../cost/footprint.js';
import { startCommand } from '../support/command.js';
import type { Measurement } from '../support/figures.js';
import { CLAUDE, programPath } from '../support/machine.js';
import { DEFAULTS, withStage } from '../support/stage.js';

const TASKS = 12;
const REPLY_TIME = 5 * SECOND;
const MEMORY_LIMIT_MB = 150;
/** Three calls, and then the closing words. */
const CALLS = ['ls', 'echo done > part-ID', 'cat part-ID'];

export interface Scheduled {
  seconds: number;
  peakMb: number;
}

export async function measureScheduling(): Promise<Measurement> {
  const schedule = (tasks: number): Scheduled =>
    JSON.parse(execFileSync(process.execPath, [programPath('backlog-schedule'), String(tasks)], { encoding: 'utf8' }));
  const [small, large] = [schedule(2500), schedule(10_000)];
  const growth = large.seconds / small.seconds;
  return {
    rows: [
      {
        what: 'scheduling 10,000 tasks',
        measured: `${large.seconds.toFixed(1)} s`,
        target: { text: 'under 10 s', met: large.seconds < 10 },
      },
      {
        what: 'the same, against 2,500 tasks',
        measured: `${growth.toFixed(1)} times`,
        target: { text: 'linear: under 5 times', met: growth < 5 },
      },
      {
        what: 'its peak memory',
        measured: `${large.peakMb.toFixed(0)} MB`,
        target: { text: `under ${MEMORY_LIMIT_MB} MB`, met: large.peakMb < MEMORY_LIMIT_MB },
      },
    ],
    method: `A checklist in which each task needs up to two earlier ones is read, scheduled at --jobs 8, journaled on
      disk and read back. A fake executor and a fake git answer at once, and one merge in twenty conflicts.`,
  };
}

export async function measureJobs(): Promise<Measurement> {
  const [one, four] = [await runBacklog(1), await runBacklog(4)];
  const gain = one.seconds / four.seconds;
  const peakMb = Math.max(one.peakMb, four.peakMb);
  return {
    rows: [
      {
        what: `${TASKS} tasks at --jobs 4, against --jobs 1`,
        measured: `${gain.toFixed(2)} times as fast (${four.seconds.toFixed(0)} s and ${one.seconds.toFixed(0)} s)`,
        target: { text: 'at least 3 times', met: gain >= 3 },
      },
      {
        what: "the coordinator's peak memory",
        measured: `${peakMb.toFixed(0)} MB`,
        target: { text: `under ${MEMORY_LIMIT_MB} MB`, met: peakMb < MEMORY_LIMIT_MB },
      },
    ],
    method: `The published Claude Code, on a scripted model that takes 5 s for each of a task's ${CALLS.length + 1} replies. The tasks
      are independent, and the check is \`true\`. Each is timed once, as a whole command. Memory is sampled twice a second.`,
  };
}

function runBacklog(jobs: number): Promise<Scheduled> {
  const replies = new Map<string, number>();
  async function reply({ conversation }: ModelRequest): Promise<Reply> {
    const id = /This is task (\d+)/.exec(conversation)?.[1] ?? '';
    const call = CALLS[replies.get(id) ?? 0];
    replies.set(id, (replies.get(id) ?? 0) + 1);
    await sleep(REPLY_TIME);
    return call ? bash(call.replace('ID', id)) : { text: 'Done.\n\nSTATUS: complete' };
  }
  return withStage(
    { script: [reply], settings: DEFAULTS, files: { 'TODO.md': '- [ ] Add a part\n'.repeat(TASKS) } },
    async (stage) => {
      const flags = ['--json', '--jobs', String(jobs), '--claude', CLAUDE, '--verify', 'true'];
      const { child, outcome } = startCommand(stage, ['-C', stage.project, 'backlog', 'run', 'TODO.md', ...flags]);
      let peakMb = 0;
      const scale = setInterval(() => {
        // The last look may come after the process has gone.
        bestEffort(() => {
          peakMb = Math.max(peakMb, residentMegabytes([child.pid ?? 0]));
        });
      }, SECOND / 2);
      const { result, stderr, startedAt, exitedAt } = await outcome.finally(() => clearInterval(scale));
      if ((result as BacklogResult | undefined)?.counts.merged !== TASKS)
        throw new Error(`not all were merged: ${stderr}`);
      return { seconds: (exitedAt - startedAt) / SECOND, peakMb };
    },
  );
}
