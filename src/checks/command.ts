import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import stripAnsi from 'strip-ansi';
import type { Environment } from '../core/layout.js';
import { lastLines, printable } from '../core/text.js';

export interface CommandOptions {
  cwd: string;
  /** The whole environment: nothing is added to it. */
  env: Environment;
  /** Ends the command's process group at once. */
  signal: AbortSignal;
  onOutput?: (text: string) => void;
  onSpawn?: (pid: number) => void;
}

export interface CommandResult {
  /** Null when a signal ended the command or it could not start. */
  exitCode: number | null;
  durationMs: number;
  outputTail: string;
}

const KEPT_CHARACTERS = 32 * 1024;
const TAIL_CHARACTERS = 8000;
const TAIL_LINES = 80;
/** How long output is awaited after the exit, since a daemon may hold the pipe open for good. */
const DRAIN_MS = 250;

/** Runs a shell command line without input. Never rejects. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  const startedAt = performance.now();
  let kept = '';
  const onOutput = (text: string): void => {
    kept = (kept + text).slice(-KEPT_CHARACTERS);
    options.onOutput?.(text);
  };
  const exitCode = await spawnShell(command, options, onOutput).catch((error: Error) => {
    onOutput(`The command could not be started: ${error.message}\n`);
    return null;
  });
  const outputTail = lastLines(printable(stripAnsi(kept)), TAIL_LINES).slice(-TAIL_CHARACTERS);
  return { exitCode, durationMs: Math.round(performance.now() - startedAt), outputTail };
}

function spawnShell(
  command: string,
  options: CommandOptions,
  onOutput: (text: string) => void,
): Promise<number | null> {
  const { cwd, env, signal, onSpawn } = options;
  return new Promise((resolve, reject) => {
    if (signal.aborted) return resolve(null);
    // Bash is what people write for, and what /bin/sh is on macOS. One pipe keeps output and errors in order.
    const shell = existsSync('/bin/bash') ? ['/bin/bash', '--norc'] : ['/bin/sh'];
    const args = ['-c', 'exec "$@" 2>&1', 'sh', ...shell, '-c', command];
    const child = spawn('/bin/sh', args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;
    const abort = (): void => killGroup(pid);
    let drain: NodeJS.Timeout | undefined;
    signal.addEventListener('abort', abort);
    child.stdout.setEncoding('utf8').on('data', onOutput);
    child.on('exit', () => {
      // The immediate lets a busy event loop read what already lies in the pipe.
      drain = setTimeout(() => setImmediate(() => child.stdout.destroy()), DRAIN_MS);
    });
    child.on('close', (exitCode) => {
      clearTimeout(drain);
      signal.removeEventListener('abort', abort);
      resolve(exitCode);
    });
    onSpawn?.(pid);
  });
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
