import { type ExecFileException, execFile, type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { MINUTE, SECOND } from '../core/duration.js';
import { codeOf, messageOf } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { countAsAwake, startAwakeTimer } from '../system/awake-time.js';

export interface ProgramOptions {
  cwd?: string;
  /** The whole environment: nothing is inherited. */
  env: Environment;
  input?: Buffer | string;
  /** Kills the program. */
  signal?: AbortSignal;
  /** In time awake. 0 for none. */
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
  options.signal?.throwIfAborted();
  const result = await untilEnded(file, args, options).catch((error: unknown) => ({
    // Node throws for some programs that cannot start, such as one whose arguments are too long.
    stdout: Buffer.alloc(0),
    stderr: Buffer.alloc(0),
    failure: { message: messageOf(error), code: codeOf(error) },
  }));
  options.signal?.throwIfAborted();
  return result;
}

function untilEnded(file: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  const { cwd, env, input, signal, timeout = USUAL_TIMEOUT } = options;
  const settings = { cwd, env, encoding: 'buffer', killSignal: 'SIGKILL', maxBuffer: MAX_OUTPUT } as const;
  return new Promise((resolve) => {
    const child = execFile(file, args, settings, (error, stdout, stderr) => {
      cancelTimer();
      signal?.removeEventListener('abort', kill);
      resolve({ stdout, stderr, ...(error && { failure: failureOf(file, error) }) });
    });
    // Given the signal, `execFile` would answer before the program has ended, while it may still write files.
    function kill(): void {
      child.kill('SIGKILL');
      for (const stream of child.stdio) stream?.destroy();
    }
    const cancelTimer = timeout > 0 ? startAwakeTimer(timeout, kill) : (): void => {};
    signal?.addEventListener('abort', kill);
    // A program may end without reading its input, and its exit code then says whether it failed.
    child.stdin?.on('error', () => {}).end(input);
  });
}

function failureOf(file: string, { code, signal, killed, message }: ExecFileException): ProgramResult['failure'] {
  if (typeof code === 'string') return { message, code };
  if (typeof code === 'number') return { message: `${file} ended with exit code ${code}`, exitCode: code };
  return { message: killed ? `${file} took too long` : `${file} ended with ${signal}`, killedByOther: !killed };
}

/**
 * For callers that cannot wait, such as the gate. Only its timeout can end the program. The program must only read,
 * because it is started again if the machine slept through that timeout.
 */
export function runProgramSync(file: string, args: string[], options: Omit<ProgramOptions, 'signal'>): ProgramResult {
  const { cwd, env, input, timeout = USUAL_TIMEOUT } = options;
  const settings = { cwd, env, input, timeout, killSignal: 'SIGKILL', maxBuffer: MAX_OUTPUT } as const;
  function runOnce(): SpawnSyncReturns<Buffer> & { wasCutBySleep: boolean } {
    const startedAt = performance.now();
    const ended = spawnSync(file, args, settings);
    const tookMs = performance.now() - startedAt;
    const hasSlept = timeout > 0 && tookMs > timeout + SECOND;
    if (!hasSlept) countAsAwake(tookMs);
    return { ...ended, wasCutBySleep: hasSlept && codeOf(ended.error) === 'ETIMEDOUT' };
  }
  const first = runOnce();
  const { stdout, stderr, status, signal, error } = first.wasCutBySleep ? runOnce() : first;
  const message = error?.message ?? `${file} ended with ${signal ?? `exit code ${status}`}`;
  const failure = { message, code: codeOf(error), exitCode: status ?? undefined };
  return { stdout: bufferOf(stdout), stderr: bufferOf(stderr), ...(status !== 0 && { failure }) };
}

function bufferOf(output: unknown): Buffer {
  return output instanceof Uint8Array ? Buffer.from(output.buffer, output.byteOffset, output.length) : Buffer.alloc(0);
}
