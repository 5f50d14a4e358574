// A Temporal server on loopback, for the bench and for the tests.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../src/core/duration.js';
import { runProgram } from '../../src/process/program.js';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'chaperone/temporal');
const PROGRAM = join(CACHE, 'server/bin/temporal');

export const NOT_INSTALLED = 'Temporal is not installed: run scripts/install-temporal.sh.';

export interface TemporalServer {
  address: string;
  /** Starts it again after `kill`, on the same port and database. */
  start(): Promise<void>;
  kill(): Promise<void>;
}

export function hasTemporal(): boolean {
  return existsSync(PROGRAM);
}

/** A port of loopback on which nothing listens. */
export async function closedPort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Its database is `temporal.db` in `folder`. */
export async function startTemporal(folder: string): Promise<TemporalServer> {
  if (!hasTemporal()) throw new Error(NOT_INSTALLED);
  const port = await closedPort();
  const address = `127.0.0.1:${port}`;
  const env = { HOME: folder };
  const flags = ['--headless', '--ip', '127.0.0.1', '--port', String(port), '--db-filename', 'temporal.db'];
  const probe = ['operator', 'namespace', 'describe', '--namespace', 'default', '--address', address];
  let child: ChildProcess;

  async function start(): Promise<void> {
    child = spawn(PROGRAM, ['server', 'start-dev', ...flags], { cwd: folder, env, stdio: 'ignore' });
    for (const giveUpAt = Date.now() + MINUTE; (await runProgram(PROGRAM, probe, { env })).failure; await sleep(500)) {
      if (child.exitCode === null && Date.now() < giveUpAt) continue;
      await kill();
      throw new Error('the Temporal server did not start');
    }
  }

  async function kill(): Promise<void> {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  }

  await start();
  return { address, start, kill };
}
