// Whether a request can be carried out, and which tasks it reaches.
import { oneLine, shellQuote } from '../../core/text.js';
import type { Request } from './events.js';
import { type BacklogState, isBudgetSpent, placeOf, raiseBudgetCommand, taskOf } from './state.js';
import { itemAt } from './table.js';

/** Why the request cannot be carried out, with the next step. */
export function findRefusal(state: BacklogState, request: Request): string | undefined {
  if (request.kind === 'update') return undefined;
  const ids = request.kind === 'reply' ? [request.task] : request.tasks;
  const unknown = ids.find((id) => !state.places.has(id));
  if (unknown !== undefined) return describeUnknown(state, unknown);
  if (request.kind === 'reply' && isBudgetSpent(state))
    return `the budget is spent, so no agent can take a reply. Raise it with \`${raiseBudgetCommand(state)}\`.`;
  if (request.kind === 'reply') return findObstacleToReturn(state, request.task, []);
  const done = ids.find((id) => taskOf(state, id).phase === 'done');
  if (done === undefined) return undefined;
  const why = taskOf(state, done).doneBecause ?? 'the list marks it so';
  return `task ${done} is done, since ${why}, and has no commit on the branch to drop. To have its work undone, use \`chaperone backlog reply ${shellQuote(done)} TEXT\`.`;
}

export function describeUnknown({ started }: BacklogState, id: string): string {
  return `this backlog has no task "${oneLine(id)}". \`chaperone backlog report ${started.backlogId}\` lists its tasks.`;
}

export function describeContinued(id: string, successor: string): string {
  return `backlog ${successor} has taken over the tasks of backlog ${id}. Name that one, whose tasks \`chaperone backlog report ${successor}\` lists.`;
}

/** Why a dropped task cannot come back yet, if only the tasks `alongside` come back with it. */
export function findObstacleToReturn(state: BacklogState, id: string, alongside: string[]): string | undefined {
  const { task, phase, droppedWith, accepted } = taskOf(state, id);
  if (droppedWith === undefined) return undefined;
  if (phase === 'working') return `task ${id} is being dropped. Try again once its run has ended.`;
  if (task.isByHand && accepted)
    return `${id} is your own work. Put it back with \`git cherry-pick ${accepted.commits.join(' ')}\`.`;
  if (droppedWith === id || alongside.includes(droppedWith)) return undefined;
  return `task ${id} was dropped with ${droppedWith}, which it needs. Bring both back with \`chaperone backlog resume --retry ${shellQuote(droppedWith)}\`.`;
}

/** The places of these tasks and of those that need them, each with the id of the one that takes it along. */
export function findDroppedWith(state: BacklogState, ids: string[]): Map<number, string> {
  const dropped = new Map(ids.map((id) => [placeOf(state, id), id]));
  for (const [place, cause] of dropped) {
    const { blocksNothing, accepted } = itemAt(state.tasks, place);
    // Nothing can build on a task that has no commit.
    if (blocksNothing && !accepted) continue;
    for (const dependent of state.dependents[place] ?? []) {
      const { phase, droppedWith } = itemAt(state.tasks, dependent);
      if (!dropped.has(dependent) && phase !== 'done' && droppedWith === undefined) dropped.set(dependent, cause);
    }
  }
  return dropped;
}
