import type { Checker } from '../../checker/checker.js';
import { createChecker } from '../../checker/checker.js';
import type { RunContext } from './context.js';

/** The run's checker. A trial gives a `signal` that also aborts at its own time limit. */
export function checkerOf(context: RunContext, signal = context.signal): Checker {
  const { inputs, agent, workspace, worktree, folder, tracker, sandbox, log } = context;
  const { mask } = context.secrets;
  const env = agent.withoutKeys(context.env);
  const onInstall = (command: string): void => log.write([`[chaperone] Installing the dependencies: ${command}`]);
  const site = { workspace, worktree, owner: folder, env, mask, signal, sandbox, onSpawn: tracker.add, onInstall };
  return createChecker(inputs, site);
}
