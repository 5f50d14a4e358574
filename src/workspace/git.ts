import { existsSync } from 'node:fs';
import { oneLine } from '../core/text.js';
import { type ProgramOptions, type ProgramResult, runProgram, runProgramSync } from '../process/program.js';

export interface GitOptions extends Partial<ProgramOptions> {
  cwd: string;
}

/** Something else ended git, such as the kernel when memory ran out. */
export class GitKilled extends Error {}

/** The agent can write a repository's config, so nothing in it may start a program. */
const INERT = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];

/** Callers take a failure of these commands for the answer "no". They are safe to repeat, so a killed one is run again. */
const QUESTIONS = new Set([
  ...['rev-parse', 'rev-list', 'log', 'merge-base', 'show-ref', 'for-each-ref', 'symbolic-ref', 'check-ref-format'],
  ...['status', 'ls-files', 'ls-tree', 'diff-tree', 'diff-files', 'cat-file', 'check-ignore', 'check-attr'],
  ...['config', 'var', 'stash list', 'worktree list'],
]);
const MOST_TRIES = 3;

function isQuestion(args: string[]): boolean {
  const [command = '', next] = args.filter((arg, at) => !arg.startsWith('-') && args[at - 1] !== '-c');
  return QUESTIONS.has(command) || QUESTIONS.has(`${command} ${next}`);
}

function withEnvironment(options: GitOptions): ProgramOptions {
  // Started from a git hook, we would inherit GIT_DIR and GIT_INDEX_FILE.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH|CEILING_)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    LC_ALL: 'C',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_ALLOW_PROTOCOL: '',
    ...options.env,
  };
  return { ...options, env };
}

/** Git's output. Rejects with git's own words. */
export async function git(args: string[], options: GitOptions): Promise<Buffer> {
  for (let tries = 1; ; tries++) {
    const result = await runProgram('git', [...INERT, ...args], withEnvironment(options));
    const asksAgain = result.failure?.killedByOther && tries < MOST_TRIES && isQuestion(args);
    if (!asksAgain) return outputOf(result, options.cwd);
  }
}

export function gitSync(args: string[], options: GitOptions): Buffer {
  return outputOf(runProgramSync('git', [...INERT, ...args], withEnvironment(options)), options.cwd);
}

/** Git's output as text, without the last line feed. */
export async function gitText(args: string[], options: GitOptions): Promise<string> {
  return (await git(args, options)).toString().replace(/\n$/, '');
}

/** The fields of `-z` output. In latin1 each byte is one character, so that any file name survives. */
export function fieldsOf(output: Buffer, encoding: 'latin1' | 'utf8' = 'latin1'): string[] {
  return output.toString(encoding).split('\0').slice(0, -1);
}

export function joinFields(fields: string[]): Buffer {
  return Buffer.from(fields.map((field) => `${field}\0`).join(''), 'latin1');
}

function outputOf({ stdout, stderr, failure }: ProgramResult, cwd: string): Buffer {
  if (!failure) return stdout;
  if (!existsSync(cwd)) throw new Error(`no such folder: ${cwd}`);
  if (failure.code === 'ENOENT') throw new Error('git is not installed');
  throw new (failure.killedByOther ? GitKilled : Error)(
    oneLine(stderr.toString().replace(/^fatal: /gm, '') || failure.message, 400),
  );
}
