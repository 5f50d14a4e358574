import { readSync, statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { type IPty, spawn } from 'node-pty';
import type { Environment } from '../core/layout.js';
import { masterDescriptors } from '../process/descriptors.js';
import { bestEffort } from '../system/best-effort.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { isProgram } from '../system/program.js';
import { createInputQueue } from './input-queue.js';

export interface PtyOptions {
  file: string;
  args: string[];
  cwd: string;
  env: Environment;
  cols: number;
  rows: number;
}

export interface Exit {
  exitCode: number | null;
  signal: string | null;
}

export interface Pty {
  pid: number;
  write(data: string | Uint8Array): void;
  resize(cols: number, rows: number): void;
  pause(): void;
  resume(): void;
  /** Resolves after the last output. */
  exited: Promise<Exit>;
}

/** What node-pty has beyond its types. Its version is pinned for this reason. */
type UnixPty = IPty & { fd: number; _socket: Socket };

/** Far more than the kernel holds for a PTY; it only stops a left-over process that keeps writing. */
const MOST_DRAINED_BYTES = 1024 * 1024;

export function spawnPty(options: PtyOptions, onData: (data: string) => void): Pty {
  const { file, args, cwd, cols, rows } = options;
  assertRunnable(options);
  // node-pty would pass an unset variable on as the text "undefined".
  const env = Object.fromEntries(Object.entries(options.env).filter(([, value]) => value !== undefined));
  const pty = spawn(file, args, { cwd, env, cols, rows, name: env.TERM ?? 'xterm-256color' }) as UnixPty;
  const { fd, _socket: socket } = pty;
  const input = createInputQueue(fd);
  masterDescriptors.add(fd);

  // The socket passes bytes through, so that one decoder sees both its data and the drained rest.
  const decoder = new StringDecoder('utf8');
  const receive = (bytes: Buffer): void => onData(decoder.write(bytes));
  socket.setEncoding('latin1');
  pty.onData((data) => receive(Buffer.from(data, 'latin1')));

  // node-pty throws read errors unless someone else listens; any of them just ends the output.
  socket.on('error', () => {});
  // Every way to the end passes through destroy(), which discards what has not been read.
  const destroy = socket.destroy.bind(socket);
  socket.destroy = (error): Socket => {
    socket.destroy = destroy;
    input.close();
    while (socket.read() !== null);
    drain(fd, receive);
    masterDescriptors.delete(fd);
    return destroy(error);
  };

  return {
    pid: pty.pid,
    write: input.write,
    resize(newCols, newRows): void {
      if (!socket.destroyed) bestEffort(() => pty.resize(newCols, newRows));
    },
    pause: () => pty.pause(),
    resume: () => pty.resume(),
    exited: new Promise((done) => pty.onExit(({ exitCode, signal }) => done(describeExit(exitCode, signal)))),
  };
}

function drain(fd: number, receive: (bytes: Buffer) => void): void {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  for (let total = 0; total < MOST_DRAINED_BYTES; ) {
    // EAGAIN means that nothing is left, and EIO that the other side is closed.
    const count = tolerate(['EAGAIN', 'EIO', 'EBADF'], () => readSync(fd, buffer));
    if (!count) return;
    receive(buffer.subarray(0, count));
    total += count;
  }
}

function describeExit(exitCode: number, signal: number | undefined): Exit {
  if (!signal) return { exitCode, signal: null };
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  return { exitCode: null, signal: name ?? `SIG${signal}` };
}

/** node-pty reports these mistakes only as exit code 1. */
function assertRunnable({ file, cwd, env }: PtyOptions): void {
  if (!tolerate(OUT_OF_REACH, () => statSync(cwd).isDirectory()))
    throw new Error(`Cannot start ${file}: ${cwd} is not a folder.`);
  const isPath = file.includes('/');
  const folders = isPath ? [''] : (env.PATH ?? '/usr/bin:/bin').split(delimiter);
  if (folders.some((folder) => isProgram(resolve(cwd, folder, file)))) return;
  throw new Error(`Cannot start ${file}: ${isPath ? 'it is missing or not executable' : 'no such program on PATH'}.`);
}
