import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { SECOND } from '../core/duration.js';
import type { Environment } from '../core/layout.js';
import type { Overview } from '../journal/overview.js';
import { findStandings, listCheckouts, type Standing } from '../landing/standing.js';
import { ifExists } from '../system/expected-errors.js';
import { gitText } from '../workspace/git.js';

/** A branch can move without a line in the log of HEAD, so git is asked this often in any case. */
const LONGEST_TRUST = 10 * SECOND;

type Standings = Promise<Map<string, Standing>>;

/** `findStandings` for a page that asks all the time. Git is asked again when the runs change, or a checkout moves. */
export function trackStandings({ folder, env }: { folder: string; env: Environment }): (runs: Overview[]) => Standings {
  const logs = new Map<string, Promise<string>>();
  let last: { stamp: string; standings: Standings } | undefined;

  async function movedAt(project: string): Promise<number | undefined> {
    const log = logs.get(project) ?? findHeadLog(project, env);
    logs.set(project, log);
    const path = await log;
    return ifExists(() => statSync(path).mtimeMs);
  }

  return async (runs) => {
    const mergeable = runs.filter(({ worktree, outcome }) => worktree && outcome);
    const moves = await Promise.all(listCheckouts(mergeable, folder).map(movedAt));
    const stamp = [runs.length, mergeable.length, Math.floor(Date.now() / LONGEST_TRUST), ...moves].join();
    if (last?.stamp !== stamp) last = { stamp, standings: findStandings(runs, folder, env) };
    return last.standings;
  };
}

function findHeadLog(project: string, env: Environment): Promise<string> {
  return gitText(['rev-parse', '--git-path', 'logs/HEAD'], { cwd: project, env }).then(
    (path) => resolve(project, path),
    () => '',
  );
}
