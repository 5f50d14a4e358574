import { SECOND } from '../core/duration.js';
import type { Environment } from '../core/layout.js';

/** Undefined for a program that does not tell. */
export async function askVersion(path: string, env: Environment, signal?: AbortSignal): Promise<string | undefined> {
  const { runProgram } = await import('../process/program.js');
  const { stdout } = await runProgram(path, ['--version'], { env, signal, timeout: 8 * SECOND });
  return /\d+\.\d+\.\d+/.exec(stdout.toString())?.[0];
}

export function isAtLeast(version: string, oldest: string): boolean {
  return version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
}
