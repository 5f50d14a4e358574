import { existsSync } from 'node:fs';
import { oneLine } from '../core/text.js';
import { type ProgramOptions, type ProgramResult, runProgram, runProgramSync } from '../process/program.js';

export interface GitOptions extends Partial<ProgramOptions> {
  cwd: string;
}

const NOT_INSTALLED = 'git is not installed';

/** Git failed. The message is git's own, as one line. */
export class GitError extends Error {
  override readonly name = 'GitError';
  /** Undefined if git was killed or did not start. */
  readonly exitCode: number | undefined;
  /** Something else ended git, such as the kernel when memory ran out. */
  readonly wasKilled: boolean;
  readonly stderr: string;

  constructor(message: string, { failure, stderr }: ProgramResult) {
    super(message, { cause: failure });
    this.exitCode = failure?.exitCode;
    this.wasKilled = failure?.killedByOther === true;
    this.stderr = stderr.toString();
  }
}

/** Git has no exit code for this, so its words are read. They are not translated, since git runs with `LC_ALL=C`. */
export function isOutsideRepository(error: unknown): boolean {
  return error instanceof GitError && /^fatal: not a git repository/m.test(error.stderr);
}

export function isGitMissing(error: unknown): boolean {
  return error instanceof GitError && error.message === NOT_INSTALLED;
}

/** For a promise's `catch`. Commands such as `rev-parse --verify --quiet` and `config --get` exit 1 to answer "no". */
export function rethrowUnlessNo(error: unknown): undefined {
  if (error instanceof GitError && error.exitCode === 1) return undefined;
  throw error;
}

/** For a promise's `catch`, where the folder need not be in a repository. */
export function rethrowUnlessOutsideRepository(error: unknown): undefined {
  if (isOutsideRepository(error)) return undefined;
  throw error;
}

/** The output of a command that lists things, for a folder that need not be in a repository. */
export async function gitIfInRepository(args: string[], options: GitOptions): Promise<Buffer> {
  return (await git(args, options).catch(rethrowUnlessOutsideRepository)) ?? Buffer.alloc(0);
}

export function gitSyncIfInRepository(args: string[], options: GitOptions): Buffer {
  try {
    return gitSync(args, options);
  } catch (error) {
    if (isOutsideRepository(error) || isGitMissing(error)) return Buffer.alloc(0);
    throw error;
  }
}

/** The settings whose names fit a pattern, with their values. */
export async function readConfig(options: GitOptions, pattern: string): Promise<[name: string, value: string][]> {
  const output = await git(['config', '-z', '--get-regexp', pattern], options)
    .catch(rethrowUnlessOutsideRepository)
    .catch(rethrowUnlessNo);
  return (output ? fieldsOf(output) : []).map((field) => {
    const [name = '', value = 'true'] = field.split('\n');
    return [name, value];
  });
}

/** The agent can write a repository's config, so nothing in it may start a program. */
const INERT = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];

/** These commands only read, so one that was killed is run again. */
const QUESTIONS = new Set(
  `rev-parse, rev-list, log, merge-base, show-ref, for-each-ref, symbolic-ref, check-ref-format, status, ls-files, ls-tree,
  diff-tree, diff-files, cat-file, check-ignore, check-attr, config, var, stash list, worktree list`.split(/,\s+/),
);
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

/** The fields of `-z` output, as text. `pathsIn` reads paths that have to name the same file again. */
export function fieldsOf(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1);
}

function outputOf(result: ProgramResult, cwd: string): Buffer {
  const { stdout, stderr, failure } = result;
  if (!failure) return stdout;
  if (!existsSync(cwd)) throw new GitError(`no such folder: ${cwd}`, result);
  if (failure.code === 'ENOENT') throw new GitError(NOT_INSTALLED, result);
  throw new GitError(oneLine(stderr.toString().replace(/^fatal: /gm, '') || failure.message, 400), result);
}
