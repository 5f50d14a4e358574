// One step of the scheduler, while it is worked out.
import type { BacklogEvent, Stamped } from './events.js';
import { foldEvent } from './fold.js';
import type { BacklogState } from './state.js';

export type Effect =
  | { type: 'rehearse' }
  /** Runs the task's newest job, or finds it if the executor has it already. */
  | { type: 'run'; task: string }
  | { type: 'merge'; tasks: string[] }
  | { type: 'read_branch' }
  /** Moves the branch to the end of the rebuild. */
  | { type: 'publish' }
  | { type: 'stop_run'; task: string }
  | { type: 'release'; task: string }
  /** Frees the disk that the worktree of an attempt takes, since the backlog will not go on with it. */
  | { type: 'shrink'; runId: string }
  /** Ends the rehearsal too. */
  | { type: 'stop_runs' }
  | { type: 'stop_merge' };

export interface Step {
  state: BacklogState;
  /** For the journal, which must have them before any effect is carried out. */
  events: Stamped[];
  effects: Effect[];
}

export interface Draft extends Step {
  now: number;
}

export function record(draft: Draft, event: BacklogEvent): void {
  const stamped = { ...event, at: draft.now };
  draft.events.push(stamped);
  draft.state = foldEvent(draft.state, stamped);
}
