// Which remote takes the branch, and which one the pull request is for. In a fork they differ.
import { UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { type GitOptions, gitText, readConfig } from '../workspace/git.js';
import type { Remote } from './remote-git.js';

export interface NamedRemote extends Remote {
  /** Its address as git uses it, and as it is written in the settings. `insteadOf` makes them differ. */
  addresses: string[];
}

export interface Remotes {
  head: NamedRemote;
  base: NamedRemote;
  /** The remote's name for the branch at which the work began. */
  baseBranch: string | undefined;
}

interface Wish {
  branch: string;
  baseBranch: string | undefined;
  remote: string | undefined;
}

export async function chooseRemotes(repository: GitOptions, { branch, baseBranch, remote }: Wish): Promise<Remotes> {
  const config = new Map(await readConfig(repository, '^(remote|branch)\\.'));
  const names = (await gitText(['remote'], repository)).split('\n').filter(Boolean);
  if (names.length === 0) {
    throw new UsageError('this repository has no remote to push to. Add one with `git remote add origin URL`.');
  }
  if (remote !== undefined && !names.includes(remote)) {
    throw new UsageError(`--remote: no remote named "${oneLine(remote)}". There are: ${names.join(', ')}.`);
  }
  const firstOf = (...wished: (string | undefined)[]): string | undefined =>
    wished.find((name) => name !== undefined && names.includes(name));
  const ofBase = (key: string): string | undefined => baseBranch && config.get(`branch.${baseBranch}.${key}`);

  const tracked = firstOf(ofBase('remote'));
  const head = firstOf(
    remote,
    config.get(`branch.${branch}.pushremote`),
    ofBase('pushremote'),
    config.get('remote.pushdefault'),
    config.get(`branch.${branch}.remote`),
    // By custom `upstream` is the project, and `origin` the user's fork of it.
    tracked === 'upstream' ? 'origin' : undefined,
    tracked,
    'origin',
    names.length === 1 ? names[0] : undefined,
  );
  if (head === undefined) {
    throw new UsageError(`it is not clear which remote to push to. Name one with --remote: ${names.join(', ')}.`);
  }
  // `gh repo set-default` leaves this mark.
  const base = names.find((name) => config.get(`remote.${name}.gh-resolved`) === 'base') ?? tracked ?? head;

  async function open(name: string, key: 'url' | 'pushurl'): Promise<NamedRemote> {
    const fetched = await gitText(['remote', 'get-url', '--', name], repository);
    const used = key === 'url' ? fetched : await gitText(['remote', 'get-url', '--push', '--', name], repository);
    const written = config.get(`remote.${name}.${key}`) ?? config.get(`remote.${name}.url`) ?? used;
    return { name, source: used === fetched ? name : used, addresses: [used, written] };
  }
  return {
    head: await open(head, 'pushurl'),
    base: await open(base, 'url'),
    baseBranch: (tracked && ofBase('merge')?.replace(/^refs\/heads\//, '')) ?? baseBranch,
  };
}
