import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { UsageError } from '../../core/errors.js';
import { resultOf } from '../../core/fold-result.js';
import type { RunFolder } from '../../journal/folders.js';
import { interruptSignal } from '../../process/interrupts.js';
import { followRun, lookAt, markCollected, untilEnded } from '../../runs/follow.js';
import { closeIfLost } from '../../runs/lost.js';
import { connectToRun } from '../../runs/steer.js';
import { showAgent, showHeld, type View } from '../attach/views.js';
import { namedRun, RUN_ARGUMENT } from '../named-run.js';
import { printResult } from '../results.js';
import { printLine } from '../shared.js';
import { needTerminal } from '../terminal.js';

const POLL_MS = 100;

const HELP = `
Ctrl+] leaves, and the run goes on. Every other key goes to the agent.
A call that waits for a person is shown with its reason: y lets it run, a allows it for good, n refuses it.`;

export function define(command: Command): void {
  command
    .argument(...RUN_ARGUMENT)
    .addHelpText('after', HELP)
    .action(async (name?: string) => {
      const folder = namedRun(command, name);
      needTerminal('attach');
      await closeIfLost(folder, process.env);
      // This says so if the run has ended.
      (await connectToRun(folder)).destroy();
      printLine(`Joining run ${folder.id}. Ctrl+] leaves, and the run goes on.`);
      await stayWith(folder);

      const now = await lookAt(folder, process.env);
      const view = now.ending ? await untilEnded(folder, process.env) : now;
      const result = resultOf(view);
      markCollected(folder, view);
      if (result) printResult(result, false);
      else printLine(`Left run ${folder.id}, which goes on. Join it again with: chaperone attach ${folder.id}`);
    });
}

/** Shows the oldest held call while there is one, and otherwise the agent, until the person leaves or the run ends. */
async function stayWith(folder: RunFolder): Promise<void> {
  const read = followRun(folder, process.env);
  const interrupted = interruptSignal();
  const setAside = new Set<number>();
  let hasLeft = false;
  const depart = (): void => {
    hasLeft = true;
  };
  let shown: { callId: number | undefined; view: View } | undefined;
  try {
    while (!hasLeft && !interrupted.aborted) {
      const run = await read();
      if (run.ending) return;
      const held = run.held.find(({ callId }) => !setAside.has(callId));
      if (!shown || shown.callId !== held?.callId) {
        shown?.view.close();
        const view = held
          ? showHeld(folder, held, { depart, look: () => setAside.add(held.callId) })
          : await showAgent(folder, depart).catch(rethrowUnlessEnded);
        if (!view) return;
        shown = { callId: held?.callId, view };
      }
      await sleep(POLL_MS);
    }
  } finally {
    shown?.view.close();
  }
}

/** Connecting to a run that has just ended is a `UsageError`. */
function rethrowUnlessEnded(error: unknown): undefined {
  if (error instanceof UsageError) return undefined;
  throw error;
}
