// Stands in on the coordinator's machine for a run on a worker, so that `chaperone approve` works as it does on any run.
import { existsSync, mkdirSync } from 'node:fs';
import { SECOND } from '../../core/duration.js';
import type { Control } from '../../core/events.js';
import { newRunId, type RunFolder } from '../../journal/folders.js';
import { startControlServer } from '../../run/live/control-server.js';
import { removeControlSocket } from '../../runs/control/address.js';
import { markElsewhere } from '../../runs/elsewhere.js';
import type { Console } from '../../terminal/console.js';
import { STEER, steeringSchema, type WorkerAddress } from './messages.js';
import { causeOf, type Server } from './server.js';

/** An answer that is not delivered by then is dropped, so that it cannot meet a later call. */
const DELIVERY = 10 * SECOND;

const NO_CONSOLE: Console = { input(): void {}, resize(): void {}, join: () => () => {} };

/** Undefined where the worker shares this state folder, and the run itself is here. */
export async function openRelay(
  folder: RunFolder,
  worker: WorkerAddress,
  server: Server,
  mask: (text: string) => Promise<string>,
): Promise<{ close(): void } | undefined> {
  if (existsSync(folder.journal)) return undefined;
  mkdirSync(folder.dir, { recursive: true, mode: 0o700 });
  markElsewhere(folder, worker.name);
  // A coordinator that was killed has left its socket.
  removeControlSocket(folder);

  async function steer(control: Control): Promise<string | undefined> {
    const text = 'text' in control ? control.text : undefined;
    const steering = { runId: folder.id, control: text ? { ...control, text: await mask(text) } : control };
    if (!steeringSchema.safeParse(steering).success) return `that works only on its worker, ${worker.name}`;
    const options = { id: `${folder.id}/steer/${newRunId()}`, taskQueue: worker.queue, retry: { maximumAttempts: 1 } };
    try {
      const handle = await server.ask(() =>
        server.activities.start(STEER, { ...options, args: [steering], scheduleToCloseTimeout: DELIVERY }),
      );
      return ((await handle.result()) as string | null) ?? undefined;
    } catch (error) {
      return `its worker, ${worker.name}, does not answer (${causeOf(error)})`;
    }
  }
  return startControlServer(folder, { console: NO_CONSOLE, steer });
}
