// SIGKILL for the processes of a backlog. Only those of its own stage are ever signalled.
import { spawnSync } from 'node:child_process';
import { isLive } from '../../src/backlog/query.js';
import { SECOND } from '../../src/core/duration.js';
import { tolerate } from '../../src/system/expected-errors.js';
import type { Random } from '../soak/random.js';
import { commandLineOf } from '../soak/sandbox.js';
import type { Command } from '../support/command.js';
import type { Stage } from '../support/stage.js';
import { waitUntil } from '../support/wait.js';
import { isRunning, type Moment, type Watch } from './watch.js';

/** `command` is what the person has just typed, and `everything` stands for a reboot. */
const VICTIMS = ['command', 'coordinator', 'run', 'git', 'git', 'everything'] as const;

type Victim = (typeof VICTIMS)[number];

export interface Kill {
  victim: Victim;
  moment: Moment;
}

export function planKill(random: Random): Kill {
  const victim = random.pick(VICTIMS);
  const events = random.between(0, victim === 'command' ? 2 : 7);
  return { victim, moment: { events, thenMs: random.between(0, random.pick([40, 400])) } };
}

function signal(pid: number): boolean {
  return tolerate(['ESRCH'], () => process.kill(pid, 'SIGKILL')) ?? false;
}

/** False if there was no process of that kind. */
export async function strike({ victim, moment }: Kill, stage: Stage, watch: Watch, command: Command): Promise<boolean> {
  await watch.reach(moment, command);
  const pids = (): number[] => stage.processes().map(({ pid }) => pid);
  if (victim === 'command') return command.child.kill('SIGKILL');
  if (victim === 'coordinator') {
    const state = watch.state();
    return isLive(state) && pids().includes(state.coordinator.pid) && signal(state.coordinator.pid);
  }
  if (victim === 'everything') {
    const hasKilled = pids().filter(signal).length > 0;
    await waitUntil(() => pids().filter(signal).length === 0, 20 * SECOND, 0);
    return hasKilled;
  }
  const pattern = victim === 'git' ? /^\S*git / : /dist\/job\.js/;
  let hasKilled = false;
  function attempt(): boolean {
    hasKilled = pids().some((pid) => pattern.test(describeProcess(pid)) && signal(pid));
    return hasKilled || !(isLive(watch.state()) || isRunning(command));
  }
  await waitUntil(attempt, 5 * SECOND, victim === 'git' ? 10 : 100);
  return hasKilled;
}

function describeProcess(pid: number): string {
  return process.platform === 'linux'
    ? commandLineOf(pid).replaceAll('\0', ' ')
    : spawnSync('ps', ['-o', 'command=', '-p', String(pid)], { encoding: 'utf8' }).stdout;
}
