import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { SECOND } from '../core/duration.js';
import { codeOf, messageOf, UsageError } from '../core/errors.js';
import type { Control } from '../core/events.js';
import type { RunFolder } from '../journal/folders.js';
import { startAwakeTimer } from '../system/awake-time.js';
import { MISSING } from '../system/expected-errors.js';
import type { Console, Screenshot } from '../terminal/console.js';
import { controlSocketOf } from './control/address.js';
import { onMessages, sendMessage } from './control/messages.js';

const PATIENCE = 20 * SECOND;
const SCREEN_PATIENCE = 2 * SECOND;

/** Nothing listens at a run's socket. macOS gives the last code for a file that is no socket. */
const NOT_LISTENING = [...MISSING, 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK'];

/** Undefined if the run has ended. */
async function connectIfLive(folder: RunFolder): Promise<Socket | undefined> {
  const socket = connect(controlSocketOf(folder));
  try {
    await once(socket, 'connect');
    return socket.on('error', () => {});
  } catch (error) {
    if (NOT_LISTENING.includes(codeOf(error) ?? '')) return undefined;
    throw new UsageError(`cannot reach run ${folder.id}: ${messageOf(error)}`, { cause: error });
  }
}

export async function connectToRun(folder: RunFolder): Promise<Socket> {
  const socket = await connectIfLive(folder);
  if (!socket) throw new UsageError(`run ${folder.id} has ended. See \`chaperone report ${folder.id}\`.`);
  return socket;
}

/** Returns once the run has carried the command out and journaled it. */
export async function steerRun(folder: RunFolder, control: Control): Promise<void> {
  const problem = await sendControl(folder, control);
  if (problem !== undefined) throw new UsageError(`cannot ${control.action} run ${folder.id}: ${problem}`);
}

/** Gives what kept the run from carrying the command out, if anything did. */
export async function sendControl(folder: RunFolder, control: Control): Promise<string | undefined> {
  const socket = await connectToRun(folder);
  return new Promise<string | undefined>((resolve) => {
    onMessages(socket, ({ error }) => resolve(error === undefined ? undefined : String(error)));
    socket.on('close', () => resolve('the run has ended'));
    socket.on(
      'close',
      startAwakeTimer(PATIENCE, () => resolve('its supervisor does not answer')),
    );
    sendMessage(socket, { control });
  }).finally(() => socket.destroy());
}

/** A live run's screen as it stands, if it has one and answers. Unlike joining its console, this changes nothing. */
export async function readScreen(folder: RunFolder): Promise<Screenshot | undefined> {
  const socket = await connectIfLive(folder);
  if (!socket) return undefined;
  return new Promise<Screenshot | undefined>((resolve) => {
    onMessages(socket, ({ screenshot }) => resolve(screenshot as Screenshot | undefined));
    socket.on('close', () => resolve(undefined)).setTimeout(SCREEN_PATIENCE, () => resolve(undefined));
    sendMessage(socket, { screenshot: true });
  }).finally(() => socket.destroy());
}

/** A live run's console, from another process. */
export function remoteConsole(socket: Socket): Console {
  return {
    input: (input) => sendMessage(socket, { input }),
    resize: (size) => sendMessage(socket, { size }),
    join(viewer): () => void {
      onMessages(socket, ({ output }) => typeof output === 'string' && viewer(output));
      return () => socket.destroy();
    },
  };
}
