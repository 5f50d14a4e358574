import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { codeOf, messageOf } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { oneLine } from '../core/text.js';
import { hideTerminals } from './descriptors.js';

/** Each holds off sleep for as long as its command runs. `cat` runs until this process closes its input, or dies. */
const INHIBITORS: [program: string, args: string[]][] = [
  ['caffeinate', ['-i', 'cat']],
  ['systemd-inhibit', ['--what=idle:sleep', '--who=Chaperone', '--why=A backlog is running', 'cat']],
];

/**
 * Keeps the machine from sleeping until `signal` aborts, if it has a program for that.
 * Resolves with the reason if that program fails, and otherwise with undefined.
 */
export async function keepAwake(env: Environment, signal: AbortSignal): Promise<string | undefined> {
  if (env.CHAPERONE_ALLOW_SLEEP === '1') return undefined;
  for (const [program, args] of INHIBITORS) {
    try {
      const said = await inhibit(program, args, env, signal);
      return signal.aborted ? undefined : `${program} ended early. ${oneLine(said, 200)}`.trim();
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') return `${program} did not start. ${messageOf(error)}`;
    }
  }
  return undefined;
}

/** Resolves with the program's error output once it has ended. */
async function inhibit(program: string, args: string[], env: Environment, signal: AbortSignal): Promise<string> {
  if (signal.aborted) return '';
  // In a session of its own it outlasts a hang-up, and has no terminal at which to ask for a password.
  const child = spawn(program, args, {
    cwd: '/',
    env,
    detached: true,
    stdio: hideTerminals(['pipe', 'ignore', 'pipe']),
  });
  let said = '';
  child.stderr?.on('data', (data: Buffer) => {
    said += data.toString();
  });
  function release(): void {
    // One that still waits for its service would not notice its input, and would keep this process alive.
    child.kill('SIGTERM');
    for (const stream of child.stdio) stream?.destroy();
  }
  signal.addEventListener('abort', release);
  await once(child, 'close').finally(() => signal.removeEventListener('abort', release));
  return said;
}
