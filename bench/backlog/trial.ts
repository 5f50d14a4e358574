// One backlog, with its processes killed at random moments, resumed until it has finished.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listBacklogs, readBacklogResult } from '../../src/backlog/query.js';
import { MINUTE, SECOND } from '../../src/core/duration.js';
import { tolerate } from '../../src/system/expected-errors.js';
import { type Random, seededRandom } from '../soak/random.js';
import { type Command, startCommand } from '../support/command.js';
import { openStage, type Stage } from '../support/stage.js';
import { waitUntil } from '../support/wait.js';
import { audit, describeCheckout, type Findings } from './audit.js';
import { CHECK, filesFor, planTasks } from './project.js';

/** `everything` stands for a reboot. */
export const VICTIMS = ['coordinator', 'run', 'git', 'everything'] as const;

type Victim = (typeof VICTIMS)[number];

const MOST_RESUMES = 12;

export interface BacklogTrial {
  seed: number;
  kills: Victim[];
  merged: number;
  /** Conflicts and failed merges that went back to an agent, and runs that went on after a kill. */
  furtherRuns: number;
  findings: Findings;
  /** Where its files are kept, if it went wrong. */
  root: string;
}

export async function runBacklogTrial(seed: number): Promise<BacklogTrial> {
  const random = seededRandom(seed);
  const tasks = planTasks(random);
  const stage = await openStage({
    files: filesFor(tasks),
    settings: { verify: CHECK, fixRounds: 0, strict: false, sandbox: false },
  });
  const checkout = describeCheckout(stage);
  const backlog = (...args: string[]): Command =>
    startCommand(stage, ['-C', stage.project, 'backlog', ...args], 10 * MINUTE);
  const limits = ['--jobs', String(random.between(2, 4)), '--merge-batch', String(random.pick([1, 1, 3]))];
  let command = backlog('run', 'list.yaml', '--claude', join(stage.project, 'agent'), '--attempts', '2', ...limits);
  try {
    await waitUntil(() => listBacklogs(stage.state).length > 0, MINUTE);
    const folder = listBacklogs(stage.state)[0]?.folder;
    if (!folder) throw new Error(`seed ${seed}: no backlog started: ${(await command.outcome).stderr}`);
    const isFinished = (): boolean => readBacklogResult(folder).state === 'finished';
    const kills: Victim[] = [];
    for (let left = random.between(1, 4); left > 0; left--) {
      await untilJournalGrows(() => listBacklogs(stage.state)[0]?.state.lastEventAt, random, isFinished);
      const victim = random.pick(VICTIMS);
      if (isFinished() || !(await kill(victim, stage, command, random))) continue;
      kills.push(victim);
      if (victim !== 'coordinator' && victim !== 'everything') continue;
      await command.outcome;
      await sleep(random.pick([0, 0, 2 * SECOND]));
      command = backlog('resume');
    }
    await command.outcome;
    for (let resumes = 0; !isFinished() && resumes < MOST_RESUMES; resumes++) await backlog('resume').outcome;
    await waitUntil(() => stage.processes().length === 0, 5 * SECOND);
    const result = readBacklogResult(folder);
    const findings = audit(stage, tasks, result, checkout);
    if (Object.values(findings).flat().length === 0) stage.remove();
    const furtherRuns = result.tasks
      .filter(({ state }) => state === 'merged')
      .reduce((sum, { runs }) => sum + runs.length - 1, 0);
    return { seed, kills, merged: result.counts.merged, furtherRuns, findings, root: stage.root };
  } finally {
    await stage.close();
  }
}

/** Counted in events, so that kills fall all over a backlog on a fast machine and on a slow one. */
async function untilJournalGrows(lastEventAt: () => unknown, random: Random, isFinished: () => boolean): Promise<void> {
  for (let events = random.between(0, 9); events > 0; events--) {
    const seen = lastEventAt();
    await waitUntil(() => lastEventAt() !== seen || isFinished(), 20 * SECOND, 25);
  }
  await sleep(random.between(0, 400));
}

/** Only processes of this stage are ever signalled. False if there was none of that kind. */
async function kill(victim: Victim, stage: Stage, command: Command, random: Random): Promise<boolean> {
  if (victim === 'coordinator') return command.child.kill('SIGKILL');
  const signal = (pid: number): boolean => tolerate(['ESRCH'], () => process.kill(pid, 'SIGKILL')) ?? false;
  if (victim === 'everything') {
    return waitUntil(() => stage.processes().filter(({ pid }) => signal(pid)).length === 0, 20 * SECOND, 0);
  }
  const pattern = victim === 'git' ? /^\S*git / : /dist\/job\.js/;
  return waitUntil(
    () => {
      const pids = findNamed(stage, pattern);
      return pids.length > 0 && signal(random.pick(pids));
    },
    5 * SECOND,
    0,
  );
}

function findNamed(stage: Stage, pattern: RegExp): number[] {
  const pids = stage.processes().map(({ pid }) => pid);
  const commandOf = (pid: number): string =>
    process.platform === 'linux'
      ? readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')
      : spawnSync('ps', ['-o', 'command=', '-p', String(pid)], { encoding: 'utf8' }).stdout;
  return pids.filter((pid) => pattern.test(tolerate(['ENOENT', 'ESRCH'], () => commandOf(pid)) ?? ''));
}
