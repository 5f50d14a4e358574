import { spawn } from 'node:child_process';
import type { Environment } from '../core/layout.js';
import { oneLine } from '../core/text.js';

interface GitOptions {
  cwd: string;
  env?: Environment;
  input?: string | Buffer;
}

/** Variables that choose where git finds its user's configuration. All others could point it at another repository. */
const KEPT_VARIABLE = /^(?!GIT_)|^GIT_(CONFIG|EXEC_PATH|CEILING_DIRECTORIES|SSH|ASKPASS|SSL)/;

/** The agent can write a repository's configuration, so reading one must never start a program that it names. */
export const NO_PROGRAMS = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];

export function gitEnvironment(extra: Environment = {}): Environment {
  const kept = Object.entries(process.env).filter(([name]) => KEPT_VARIABLE.test(name));
  // With no protocol allowed, a missing object cannot set off a fetch.
  return { ...Object.fromEntries(kept), LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GIT_ALLOW_PROTOCOL: '', ...extra };
}

/** Runs git and gives its output, or rejects with its complaint. Not execa, whose import would slow every start. */
export function gitBytes(args: string[], { cwd, env, input }: GitOptions): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const child = spawn('git', [...NO_PROGRAMS, ...args], { cwd, env: gitEnvironment(env) });
    const output: Buffer[] = [];
    let complaint = '';
    child.on('error', (error) => reject(new Error(`git could not be started (${error.message})`)));
    child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => {
      complaint = `${complaint}${chunk}`.slice(-1000);
    });
    child.on('close', (code) => {
      if (code === 0) resolve(Buffer.concat(output));
      else reject(new Error(`git ${args[0]} failed: ${oneLine(complaint, 400)}`));
    });
    child.stdin.on('error', () => {}).end(input);
  });
}

/** The output as text, without its last line feed. */
export async function git(args: string[], options: GitOptions): Promise<string> {
  return (await gitBytes(args, options)).toString().replace(/\n$/, '');
}

/** For questions that git answers with "no" by failing. */
export function tryGit(args: string[], options: GitOptions): Promise<string | undefined> {
  return git(args, options).catch(() => undefined);
}
