// How the soak sees a backlog while it runs. The audit relies on none of this.
import { setTimeout as sleep } from 'node:timers/promises';
import { describeBacklog, isLive } from '../../src/backlog/query.js';
import type { BacklogState } from '../../src/backlog/schedule/state.js';
import { followBacklog, listBacklogFolders } from '../../src/backlog/store.js';
import type { BacklogResult } from '../../src/core/backlog.js';
import { MINUTE } from '../../src/core/duration.js';
import type { Command } from '../support/command.js';
import type { Stage } from '../support/stage.js';
import { waitUntil } from '../support/wait.js';

/** Counted in events, so that moments fall all over a backlog on a fast machine and on a slow one. */
export interface Moment {
  events: number;
  thenMs: number;
}

export interface Watch {
  state(): BacklogState;
  result(): BacklogResult;
  /** Comes sooner if neither a coordinator nor that command is left to write the events. */
  reach(moment: Moment, command?: Command): Promise<void>;
  /** Until the backlog has ended, or its coordinator is dead. */
  rest(): Promise<void>;
}

const PATIENCE = 5 * MINUTE;

export function isRunning(command?: Command): boolean {
  return command?.child.exitCode === null && command.child.signalCode === null;
}

export async function watchBacklog(stage: Stage, first: Command): Promise<Watch> {
  const find = () => listBacklogFolders(stage.state).find((each) => followBacklog(each)());
  await waitUntil(() => find() ?? !isRunning(first), PATIENCE);
  const folder = find();
  if (!folder) throw new Error(`no backlog started: ${(await first.outcome).stderr}`);
  let seen = 0;
  const read = followBacklog(folder, ({ type }) => {
    if (type !== 'progress') seen++;
  });
  const state = (): BacklogState => read() as BacklogState;
  return {
    state,
    result: () => describeBacklog(state()),
    async reach({ events, thenMs }, command): Promise<void> {
      state();
      const goal = seen + events;
      await waitUntil(() => !(isLive(state()) || isRunning(command)) || seen >= goal, PATIENCE, 25);
      await sleep(thenMs);
    },
    async rest(): Promise<void> {
      if (!(await waitUntil(() => !isLive(state()), PATIENCE))) throw new Error('the backlog hangs');
    },
  };
}
