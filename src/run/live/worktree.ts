// What only a run in a worktree needs: the files of the user's checkout, and proof that its checks test the worktree.

import { cpSync } from 'node:fs';
import { join, relative } from 'node:path';
import { experiment } from '../../checker/experiment.js';
import { areHarmless } from '../../checker/harmless-leads.js';
import { environmentIn } from '../../copies/copy.js';
import { findLeads } from '../../copies/leads.js';
import { furnishWorktree, listChangedLoans } from '../../copies/worktree.js';
import type { Ending } from '../../core/events.js';
import { describeObstacle } from '../../core/obstacle.js';
import { listSome } from '../../report/phrases.js';
import { listDropped } from '../../runs/shrunk.js';
import { bestEffortAsync } from '../../system/best-effort.js';
import { removeFolder } from '../../system/remove.js';
import { openRepository } from '../../workspace/branches.js';
import { checkerOf } from './checker.js';
import type { RunContext } from './context.js';

/** Sets `context.worktree`, and points `context.env` at it. Gives warnings. */
export async function furnish(context: RunContext, root: string): Promise<string[]> {
  const { project, checks, settings, task, continuation } = context.inputs;
  const folder = relative(root, context.workspace);
  const { copy, warnings } = await furnishWorktree({
    checkout: await openRepository(project, context.hostEnv),
    root,
    state: context.folder.state,
    prefix: folder && `${folder}/`,
    checks,
    setup: settings.setup,
    task,
    env: context.agent.withoutKeys(context.env),
    signal: context.signal,
    dropped: continuation?.start && listDropped(continuation.folder),
  });
  context.worktree = copy;
  context.env = environmentIn(copy, context.env);
  return warnings;
}

/** The reason to end a run whose checks test other code than its worktree's. Without a new lead, nothing has to run. */
export async function findBlindness(context: RunContext): Promise<Ending | undefined> {
  const { worktree, folder, signal } = context;
  if (!worktree || context.inputs.checks.length === 0) return undefined;
  const checker = checkerOf(context);
  const leads = await findLeads(worktree, checker.site.env, signal);
  if (await areHarmless(checker, worktree, leads)) return undefined;
  try {
    const copy = await checker.makeCopy(folder.trials, worktree.prefix);
    const { fault } = await experiment({ checker, worktree, copy, intact: await checker.check(copy), leads });
    return fault && { reason: 'checks_unavailable', summary: describeObstacle(fault), trigger: null };
  } finally {
    await bestEffortAsync(removeFolder(folder.trials));
  }
}

/** A changed file that was only lent is in no patch, so it is kept with the run. Gives a warning that says where. */
export function keepChangedLoans({ worktree, folder, workspace }: RunContext): string[] {
  const changed = worktree ? listChangedLoans(worktree) : [];
  if (changed.length === 0) return [];
  const kept = join(folder.dir, 'lent');
  for (const path of changed) cpSync(join(workspace, path), join(kept, join('/', path)));
  const names = listSome(changed, 10, String).join(', ');
  return [
    `The agent changed ${names}, which is not committed and so is no part of the work. Its version is in ${kept}.`,
  ];
}
