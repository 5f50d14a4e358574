import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { MINUTE } from '../../src/core/duration.js';
import { parseObject } from '../../src/core/fields.js';
import type { Result } from '../../src/core/result.js';
import { CLAUDE, CLI } from './machine.js';
import type { Stage } from './stage.js';

export interface Outcome {
  exitCode: number | null;
  /** It was still running at the limit, and was killed. */
  overdue: boolean;
  /** Epoch milliseconds. */
  startedAt: number;
  exitedAt: number;
  result: Result | undefined;
  stderr: string;
}

export interface Command {
  child: ChildProcessWithoutNullStreams;
  outcome: Promise<Outcome>;
}

/** Starts the built command in a stage's project. */
export function startCommand({ project, root, env, cli = CLI }: Stage, args: string[], limitMs = 15 * MINUTE): Command {
  const startedAt = Date.now();
  // A fault may have removed the project, and only `run` needs it.
  const cwd = args[0] === 'run' ? project : root;
  // A session of its own: with one stopped member, a shared process group can be sent SIGHUP as a whole.
  const child = spawn(process.execPath, [cli, ...args], { cwd, env, detached: true });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
    });
  }
  child.stdin.end();

  async function finish(): Promise<Outcome> {
    const limit = setTimeout(() => child.kill('SIGKILL'), limitMs);
    const closed = once(child, 'close');
    await once(child, 'exit');
    const exitedAt = Date.now();
    clearTimeout(limit);
    // A process that was left over could hold the pipes for ever.
    await Promise.race([closed, once(AbortSignal.timeout(2000), 'abort')]);
    const result = parseObject(output.stdout) as Result | undefined;
    const overdue = exitedAt - startedAt >= limitMs;
    return { exitCode: child.exitCode, overdue, startedAt, exitedAt, result, stderr: output.stderr };
  }
  return { child, outcome: finish() };
}

export const TASK = 'Do the task';

export function runArguments({ agent = CLAUDE, check = 'true', task = TASK } = {}): string[] {
  return ['run', '--json', '--claude', agent, '--verify', check, '--', task];
}

/** A figure from a run that went wrong would mean nothing. */
export async function runToPass(stage: Stage, agent = CLAUDE): Promise<Outcome & { result: Result }> {
  const { result, ...outcome } = await startCommand(stage, runArguments({ agent })).outcome;
  if (result?.verdict !== 'PASS') throw new Error(`the run did not pass: ${result?.summary ?? outcome.stderr}`);
  return { ...outcome, result };
}
