import { existsSync } from 'node:fs';
import type { Conversation } from '../../agent/contract.js';
import type { Supervisor } from '../../core/agent.js';
import { SECOND } from '../../core/duration.js';
import { createResourceSampler } from '../../process/resources.js';
import type { RunContext } from './context.js';

const TICK = SECOND / 2;
const TICKS_PER_SCAN = 10;

/** Brings time to the state machine, with what can only be found by looking. Returns the function that stops it. */
export function startClock(
  { tracker, workspace, folder }: RunContext,
  { observe, fail }: Pick<Supervisor, 'observe' | 'fail'>,
  conversation: () => Conversation | undefined,
): () => void {
  const sample = createResourceSampler();
  let ticks = 0;

  async function tick(): Promise<void> {
    conversation()?.poll();
    if (++ticks % TICKS_PER_SCAN === 0) {
      if (conversation()?.isSuspended()) observe({ type: 'agent_suspended' });
      observe({ type: 'resources', sample: sample(tracker.scan(), [workspace, folder.dir]) });
    }
    endIfRemoved(workspace, observe);
    observe({ type: 'tick' });
  }

  const timer = setInterval(() => tick().catch(fail), TICK);
  return () => clearInterval(timer);
}

export function endIfRemoved(workspace: string, observe: Supervisor['observe']): void {
  if (existsSync(workspace)) return;
  const summary = "The project's folder was removed.";
  observe({ type: 'fault', reason: 'internal_error', summary, trigger: workspace });
}
