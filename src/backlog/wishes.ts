// From what a person asks for to the scheduler's request. A mistake is a `UsageError`, and the backlog is not touched.
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { Secret } from '../core/secret-values.js';
import { findCommit, openRepository } from '../workspace/branches.js';
import type { GitOptions } from '../workspace/git.js';
import { findLanded } from './landed.js';
import { findNewBase, findUpstream } from './new-base.js';
import { isLive } from './query.js';
import { refuseChangedCheckout, refuseRewritten } from './readable-branch.js';
import type { Request } from './schedule/events.js';
import { findDroppedWith, findRefusal } from './schedule/requests.js';
import { type BacklogState, idAt } from './schedule/state.js';
import { gatherBacklogSecrets } from './secrets.js';
import { warnOfMaskedReply } from './temporal/masking.js';

const REPLY_LIMIT = 20_000;

export type Wish = Exclude<Request, { kind: 'update' }> | { kind: 'update'; onto?: string };

export interface PlannedRequest {
  request: Request;
  /** What it will do, in a sentence. */
  intent: string;
  warnings: string[];
  /** The secrets that a reply quotes. */
  quoted?: Secret[];
}

export async function planRequest(state: BacklogState, wish: Wish, env: Environment): Promise<PlannedRequest> {
  const { project } = state.started;
  const refusal = wish.kind === 'update' ? undefined : findRefusal(state, wish);
  if (refusal !== undefined) throw new UsageError(refusal);
  const repository = await openRepository(project, env);
  // A live backlog moves its branch at any moment, so only it can tell whether someone else has.
  if (!isLive(state)) await refuseRewritten(state, repository);
  await refuseChangedCheckout(state, repository);
  if (wish.kind === 'update') return planUpdate(repository, state, wish.onto, env);
  return wish.kind === 'drop' ? planDrop(repository, state, wish.tasks) : planReply(repository, state, wish, env);
}

async function planReply(
  repository: GitOptions,
  state: BacklogState,
  { task, text }: { task: string; text: string },
  env: Environment,
): Promise<PlannedRequest> {
  if (text.trim() === '') throw new UsageError('the reply is empty');
  if (text.length > REPLY_LIMIT)
    throw new UsageError(`a reply may have ${REPLY_LIMIT} characters. Put more into a file, commit it, and name it.`);
  await refuseLanded(
    repository,
    state,
    [task],
    'After `chaperone backlog update`, a reply has its agent change it in a new commit.',
  );
  const { mask, quotedIn } = await gatherBacklogSecrets(state, state.base, env);
  return {
    request: { kind: 'reply', task, text: text.trim() },
    intent: `The agent of task ${task} gets your reply.`,
    warnings: state.started.fleet ? warnOfMaskedReply(text, mask) : [],
    quoted: quotedIn(text),
  };
}

async function planDrop(repository: GitOptions, state: BacklogState, named: string[]): Promise<PlannedRequest> {
  const tasks = [...new Set(named)];
  if (tasks.length === 0) throw new UsageError('name a task to drop');
  const all = [...findDroppedWith(state, tasks).keys()].map((place) => idAt(state, place));
  await refuseLanded(repository, state, all, 'Take it out there, as with `git revert`.');
  const along = all.slice(tasks.length);
  const others =
    along.length === 0 ? '' : `, and ${along.join(', ')}, which ${along.length === 1 ? 'needs' : 'need'} that work`;
  return { request: { kind: 'drop', tasks }, intent: `Dropping ${tasks.join(', ')}${others}.`, warnings: [] };
}

async function planUpdate(
  repository: GitOptions,
  state: BacklogState,
  onto: string | undefined,
  env: Environment,
): Promise<PlannedRequest> {
  const { base, baseBranch, warnings } = await findNewBase(repository, state, onto, env);
  const { branch } = state.started;
  const intent =
    base === state.base
      ? `${branch} is on the newest commit of ${baseBranch} already.`
      : `Moving ${branch} onto ${baseBranch}, at ${base.slice(0, 12)}.`;
  return {
    request: { kind: 'update', base, baseBranch, landed: await findLanded(repository, state, base) },
    intent,
    warnings,
  };
}

/** Rebuilding the backlog's branch would not reach work that has left it for good. */
async function refuseLanded(
  repository: GitOptions,
  state: BacklogState,
  ids: string[],
  nextStep: string,
): Promise<void> {
  const { baseBranch } = state;
  if (baseBranch === undefined) return;
  for (const ref of [`refs/heads/${baseBranch}`, (await findUpstream(repository, baseBranch))?.tracking]) {
    const commit = ref && (await findCommit(repository, ref));
    const id = commit && (await findLanded(repository, state, commit)).find((each) => ids.includes(each));
    if (id) throw new UsageError(`the work of task ${id} is in ${baseBranch} already. ${nextStep}`);
  }
}
