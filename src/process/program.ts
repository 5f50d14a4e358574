import { spawnSync } from 'node:child_process';
import { MINUTE } from '../core/duration.js';
import { codeOf } from '../core/errors.js';
import type { Environment } from '../core/layout.js';

export interface ProgramOptions {
  cwd?: string;
  /** The whole environment: nothing is inherited. */
  env: Environment;
  input?: Buffer | string;
  /** Kills the program. */
  signal?: AbortSignal;
  timeout?: number;
}

export interface ProgramResult {
  stdout: Buffer;
  stderr: Buffer;
  /** Undefined if it exited 0. `code` is the system's, such as `ENOENT` for a program that is not there. */
  failure?: { message: string; code?: string; exitCode?: number; killedByOther?: boolean };
}

const MAX_OUTPUT = 512 * 1024 * 1024;
const USUAL_TIMEOUT = 2 * MINUTE;

/** Runs a short program without a shell, and collects its output. It rejects only when `signal` aborts. */
export async function runProgram(file: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  const { cwd, env, input, signal, timeout = USUAL_TIMEOUT } = options;
  // The gate imports this file before the agent starts, and execa is large.
  const { execa } = await import('execa');
  signal?.throwIfAborted();
  const {
    failed,
    stdout,
    stderr,
    shortMessage = '',
    code,
    exitCode,
    ...ending
  } = await execa(file, args, {
    cwd,
    env,
    timeout,
    ...(input === undefined ? { stdin: 'ignore' } : { input }),
    extendEnv: false,
    reject: false,
    cleanup: false,
    cancelSignal: signal,
    encoding: 'buffer',
    stripFinalNewline: false,
    killSignal: 'SIGKILL',
    maxBuffer: MAX_OUTPUT,
  });
  signal?.throwIfAborted();
  const killedByOther = ending.isTerminated && !ending.timedOut && !ending.isMaxBuffer;
  const failure = { message: shortMessage, code, exitCode, killedByOther };
  return { stdout: bufferOf(stdout), stderr: bufferOf(stderr), ...(failed && { failure }) };
}

/** For callers that cannot wait, not even for execa to load, such as the gate. Only its timeout can end the program. */
export function runProgramSync(file: string, args: string[], options: Omit<ProgramOptions, 'signal'>): ProgramResult {
  const { cwd, env, input, timeout = USUAL_TIMEOUT } = options;
  const settings = { cwd, env, input, timeout, killSignal: 'SIGKILL', maxBuffer: MAX_OUTPUT } as const;
  const { stdout, stderr, status, signal, error } = spawnSync(file, args, settings);
  const message = error?.message ?? `${file} ended with ${signal ?? `exit code ${status}`}`;
  const failure = { message, code: codeOf(error), exitCode: status ?? undefined };
  return { stdout: bufferOf(stdout), stderr: bufferOf(stderr), ...(status !== 0 && { failure }) };
}

function bufferOf(output: unknown): Buffer {
  return output instanceof Uint8Array ? Buffer.from(output.buffer, output.byteOffset, output.length) : Buffer.alloc(0);
}
