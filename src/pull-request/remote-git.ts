// Git that talks to a remote. A person has asked for it, so it runs as their own git would: with their credentials, their
// ssh and their pre-push hook.
import type { CheckHost } from '../checker/terms.js';
import { MINUTE } from '../core/duration.js';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { createMask } from '../core/mask.js';
import { keepEnd, lastLines } from '../core/text.js';
import { type ProgramResult, runProgram } from '../process/program.js';
import { inert } from '../report/inert.js';
import { findCommit } from '../workspace/branches.js';
import type { GitOptions } from '../workspace/git.js';

/** A pre-push hook may run the tests. */
const TIMEOUT = 60 * MINUTE;

/** Started from a git hook, we would inherit these. */
const OF_A_HOOK = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|NAMESPACE)$/;

export interface Place {
  repository: GitOptions;
  host: CheckHost;
}

export interface Remote {
  name: string;
  /** What git is given to read it: its name, or the address that takes its pushes if that is another. */
  source: string;
}

export function runAsUser(
  program: string,
  args: string[],
  { repository, host }: Place,
  more: { input?: string; env?: Environment } = {},
): Promise<ProgramResult> {
  const own = Object.fromEntries(Object.entries(host.env).filter(([name]) => !OF_A_HOOK.test(name)));
  const options = { cwd: repository.cwd, input: more.input, signal: host.signal, timeout: TIMEOUT };
  return runProgram(program, args, { ...options, env: { ...own, ...more.env } });
}

/** The last words of a program that failed, as indented lines. An address in them may hold a token. */
export function quoteFailure({ stdout, stderr, failure }: ProgramResult, env: Environment): string {
  const said = inert(createMask(env)(`${stdout}\n${stderr}`)).replace(/\n\s*\n/g, '\n');
  return keepEnd(lastLines(said.trim(), 20) || (failure?.message ?? ''), 4000).replace(/^/gm, '  ');
}

async function ask(args: string[], remote: Remote, place: Place): Promise<string> {
  const result = await runAsUser('git', args, place);
  if (!result.failure) return result.stdout.toString();
  throw new UsageError(
    `cannot read the remote ${remote.name}, so nothing was pushed:\n${quoteFailure(result, place.host.env)}\nCheck the network and your credentials with \`git ls-remote ${remote.name}\`, and try again.`,
  );
}

/** Undefined for a remote that has no branch yet. */
export async function findDefaultBranch(remote: Remote, place: Place): Promise<string | undefined> {
  const listing = await ask(['ls-remote', '--symref', '--', remote.source, 'HEAD'], remote, place);
  return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listing)?.[1];
}

/** Where the remote has this branch now, if it has it. Its commits are fetched, and no ref moves. */
export function fetchTip(remote: Remote, branch: string, place: Place): Promise<string | undefined> {
  return fetchRef(remote, `refs/heads/${branch}`, place);
}

export async function fetchRef(remote: Remote, ref: string, place: Place): Promise<string | undefined> {
  const listing = await ask(['ls-remote', '--', remote.source, ref], remote, place);
  const [tip] = listing.split('\n').flatMap((line) => (line.endsWith(`\t${ref}`) ? line.split('\t') : []));
  if (tip === undefined || (await findCommit(place.repository, tip))) return tip;
  const only = ['--quiet', '--no-tags', '--no-prune', '--no-write-fetch-head', '--no-recurse-submodules', '--refmap='];
  await ask(['fetch', ...only, '--', remote.source, ref], remote, place);
  if (await findCommit(place.repository, tip)) return tip;
  throw new UsageError(`${ref} on ${remote.name} was rewritten just now, so nothing was pushed. Try again.`);
}
