// A push cannot be taken back, so all that it would publish is searched, whoever made the commits.
import { UsageError } from '../core/errors.js';
import type { Secret } from '../core/secret-values.js';
import { inertLine } from '../report/inert.js';
import { findLeaksInHistory } from '../secrets/in-history.js';
import type { GitOptions } from '../workspace/git.js';
import type { RemoteBranch } from './push.js';

interface Published {
  commit: string;
  baseTip: string;
  target: RemoteBranch;
  /** The next step that takes a secret out. */
  againstSecret: string;
}

export async function refuseLeaks(
  repository: GitOptions,
  { commit, baseTip, target: { remote, tip }, againstSecret }: Published,
  secrets: Secret[],
): Promise<void> {
  // What only another remote has does not count as published, since that one may be private.
  const range = [commit, '--not', baseTip, ...(tip ? [tip] : []), `--remotes=${remote.name}`];
  const places = await findLeaksInHistory(repository, range, secrets);
  if (places.length === 0) return;
  const lines = places.map((place) => inertLine(place, 500)).join('\n  ');
  throw new UsageError(
    `the commits hold a secret, so nothing was pushed:\n  ${lines}\nTake it out of the commit that adds it, since a later one would leave it in the history. ${againstSecret} If the value is no secret, add --not-secret NAME.`,
  );
}
