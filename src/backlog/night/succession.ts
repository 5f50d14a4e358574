// Only one backlog at a time owns a list's tasks and their branch.
import { UsageError } from '../../core/errors.js';
import { claimBacklog } from '../coordinate.js';
import { isAbandoned, isLive, listBacklogs, type StoredBacklog } from '../query.js';
import { describeContinued } from '../schedule/requests.js';
import type { BacklogState } from '../schedule/state.js';
import { type BacklogFolder, readBacklog } from '../store.js';

/** The successor's own journal decides, since a crash may have come before the earlier one was marked. */
export function refuseContinued({ id, state: stateFolder }: BacklogFolder): void {
  const successors = new Map(listBacklogs(stateFolder).map(({ folder, state }) => [state.continues, folder.id]));
  let latest = id;
  for (let next = successors.get(id); next !== undefined; next = successors.get(next)) latest = next;
  if (latest !== id) throw new UsageError(describeContinued(id, latest));
}

/** Keeps any other command from the earlier backlog, which must still be as it was read. */
export function holdEarlier({ folder, state }: StoredBacklog): { release(): void } {
  const lock = claimBacklog(folder);
  const now = readBacklog(folder);
  if (now.lastEventAt === state.lastEventAt && now.endedAt === state.endedAt && !now.continuedBy) return lock;
  lock.release();
  throw new UsageError(`another command has just changed backlog ${folder.id} of this list. Try again.`);
}

/** Throws unless the backlog is at rest, so that another can go on from it. */
export function refuseUnended(state: BacklogState): void {
  const { backlogId: id, branch } = state.started;
  const refusal = (standing: string, nextStep: string): UsageError =>
    new UsageError(
      `backlog ${id} of this list ${standing}. ${nextStep}, and run the list again. --again starts afresh.`,
    );
  if (isLive(state)) {
    throw refusal('is running', `Wait for it with \`chaperone backlog wait ${id}\`, or stop it`);
  }
  if (isAbandoned(state)) {
    throw refusal(
      'has lost its coordinator, and its runs may still go on',
      `Finish it with \`chaperone backlog resume ${id}\`, or end it with \`chaperone backlog stop ${id}\``,
    );
  }
  if (state.rebuild || state.asked.length > 0) {
    throw refusal(
      `has a reply, a drop or an update that has not reached ${branch} yet`,
      `Do what \`chaperone backlog status ${id}\` says`,
    );
  }
}
