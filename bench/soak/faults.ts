import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../src/core/duration.js';
import type { Reply } from '../../src/demo/replies.js';
import { listRunFolders } from '../../src/journal/folders.js';
import { readView } from '../../src/journal/read.js';
import { isAlive, processTable } from '../../src/process/processes.js';
import { tolerate } from '../../src/system/expected-errors.js';
import type { Stage } from '../support/stage.js';
import { waitUntil } from '../support/wait.js';
import { FILLING, fill } from './full-folder.js';
import { commandLineOf, HOLDER } from './sandbox.js';

export interface Target {
  stage: Stage;
  supervisor: ChildProcessWithoutNullStreams;
  /** How long a stopped supervisor stays so. */
  pauseMs: number;
}

export interface Fault {
  name: string;
  /** What the model answers in place of its script. */
  reply?: Reply;
  /** False if its target was already gone. */
  strike?(target: Target): boolean | Promise<boolean>;
  fillsState?: boolean;
}

const FULL_STATE: Fault = { name: 'full state folder', strike: fillState, fillsState: true };

export const FAULTS: Fault[] = [
  { name: 'none' },
  { name: 'agent killed', strike: (target) => signalAgent(target, 'SIGKILL') },
  { name: 'agent stopped', strike: (target) => signalAgent(target, 'SIGSTOP') },
  { name: 'supervisor killed', strike: ({ supervisor }) => supervisor.kill('SIGKILL') },
  { name: 'supervisor stopped, then continued', strike: (target) => stopSupervisor(target, 'SIGCONT') },
  { name: 'supervisor stopped, then killed', strike: (target) => stopSupervisor(target, 'SIGKILL') },
  { name: 'hung stream', reply: { fault: 'hang' } },
  { name: 'cut stream', reply: { fault: 'cut' } },
  { name: '429', reply: { error: { status: 429, type: 'rate_limit_error', message: 'Rate limited' } } },
  { name: '529', reply: { error: { status: 529, type: 'overloaded_error', message: 'Overloaded' } } },
  { name: 'closed stdout', strike: closeOutput },
  { name: 'project removed', strike: removeProject },
  ...(FILLING === 'none' ? [] : [FULL_STATE]),
];

/** For runs in the sandbox. The proxy is part of the supervisor, and the check's requests pass through it. */
export const SANDBOX_FAULTS: Fault[] = [
  { name: 'holder killed', strike: (target) => killHolder(target, 'inner') },
  { name: "holder's bubblewrap killed", strike: (target) => killHolder(target, 'outer') },
  { name: 'proxy killed', strike: killProxy },
];

export function isRunning({ exitCode, signalCode }: Target['supervisor']): boolean {
  return exitCode === null && signalCode === null;
}

/** Waits for a target that is not there yet. */
async function findWhileRunning<Found>(target: Target, find: () => Found | undefined): Promise<Found | undefined> {
  await waitUntil(() => find() || !isRunning(target.supervisor), 30 * SECOND, 10);
  return isRunning(target.supervisor) ? find() : undefined;
}

async function signalAgent(target: Target, signal: NodeJS.Signals): Promise<boolean> {
  const agent = await findWhileRunning(target, () => listRunFolders(target.stage.state).map(readView)[0]?.agent);
  return Boolean(agent && isAlive(agent) && tolerate(['ESRCH'], () => process.kill(agent.pid, signal)));
}

async function killHolder(target: Target, which: 'inner' | 'outer'): Promise<boolean> {
  const childOf = (pid: number | undefined, text: string): number | undefined =>
    processTable.list().find((entry) => entry.parent === pid && commandLineOf(entry.pid).includes(text))?.pid;
  const victim = await findWhileRunning(target, () => {
    const outer = childOf(target.supervisor.pid, HOLDER);
    return which === 'outer' ? outer : outer && childOf(outer, HOLDER);
  });
  return Boolean(victim && tolerate(['ESRCH'], () => process.kill(victim, 'SIGKILL')));
}

/** As soon as a request has passed through it. */
async function killProxy(target: Target): Promise<boolean> {
  const isInUse = await findWhileRunning(
    target,
    () => listRunFolders(target.stage.state).map(readView)[0]?.refusedHosts,
  );
  return isInUse !== undefined && target.supervisor.kill('SIGKILL');
}

async function stopSupervisor({ supervisor, pauseMs }: Target, then: NodeJS.Signals): Promise<boolean> {
  const isStopped = supervisor.kill('SIGSTOP');
  await sleep(pauseMs);
  supervisor.kill(then);
  return isStopped;
}

/** Progress goes to stderr, so that is closed too, as by `2>&1 | head`. */
function closeOutput({ supervisor }: Target): boolean {
  supervisor.stdout.destroy();
  supervisor.stderr.destroy();
  return true;
}

async function removeProject(target: Target): Promise<boolean> {
  const run = await findWhileRunning(target, () => listRunFolders(target.stage.state).find(readView));
  if (!run) return false;
  // The run may write a file into a folder that was just emptied, so the removal starts over until it works.
  function remove(): boolean {
    rmSync(target.stage.project, { recursive: true, force: true });
    return true;
  }
  await waitUntil(() => tolerate(['ENOTEMPTY', 'ENOENT'], remove), 10 * SECOND, 1);
  return true;
}

async function fillState(target: Target): Promise<boolean> {
  const { stage, supervisor } = target;
  const run = await findWhileRunning(target, () => listRunFolders(stage.state).find(readView));
  if (!run || supervisor.pid === undefined) return false;
  fill(stage.state, run.journal, supervisor.pid);
  return true;
}
