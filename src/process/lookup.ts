// Finds processes as `pkill`, `killall` and `lsof` would.

import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { SECOND } from '../core/duration.js';
import { tolerate } from '../system/expected-errors.js';
import { processTable } from './processes.js';
import { GONE_OR_FOREIGN } from './procfs.js';
import { runProgramSync } from './program.js';

export interface NamedProcess {
  pid: number;
  session: number;
  name: string;
  commandLine: string;
}

const isLinux = process.platform === 'linux';
const TCP_LISTEN = '0A';

export function listNamedProcesses(): NamedProcess[] {
  const entries = processTable.list().filter(({ isZombie }) => !isZombie);
  const [names, lines] = isLinux ? [] : [columnOf('comm'), columnOf('args')];
  return entries.map(({ pid, session }) => ({
    pid,
    session,
    name: names ? basename(names.get(pid) ?? '') : readProc(`${pid}/comm`).trim(),
    commandLine: lines ? (lines.get(pid) ?? '') : readProc(`${pid}/cmdline`).replaceAll('\0', ' ').trim(),
  }));
}

function columnOf(column: string): Map<number, string> {
  const rows = run('/bin/ps', ['-A', '-ww', '-o', `pid=,${column}=`]).matchAll(/^ *(\d+) (.*)$/gm);
  return new Map([...rows].map(([, pid, text = '']) => [Number(pid), text]));
}

/** Those of `pids` that serve a port. Unless only `listeners` are wanted, its clients too. */
export function findOnPort(port: number, listeners: boolean, pids: number[]): number[] {
  if (!isLinux) {
    const found = run('/usr/sbin/lsof', ['-t', `-i:${port}`, ...(listeners ? ['-sTCP:LISTEN'] : [])]).split('\n');
    return pids.filter((pid) => found.includes(String(pid)));
  }
  const sockets = new Set(['tcp', 'tcp6', 'udp', 'udp6'].flatMap((table) => socketsOn(table, port, listeners)));
  const holdsOne = (pid: number): boolean =>
    (tolerate(GONE_OR_FOREIGN, () => readdirSync(`/proc/${pid}/fd`)) ?? []).some((descriptor) =>
      sockets.has(tolerate(GONE_OR_FOREIGN, () => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) ?? ''),
    );
  return sockets.size === 0 ? [] : pids.filter(holdsOne);
}

function socketsOn(table: string, port: number, listeners: boolean): string[] {
  const isPort = (address = ''): boolean => Number.parseInt(address.split(':')[1] ?? '', 16) === port;
  return readProc(`net/${table}`)
    .split('\n')
    .flatMap((row) => {
      const [, local, remote, state, , , , , , inode] = row.trim().split(/\s+/);
      const serves = isPort(local) && (state === TCP_LISTEN || table.startsWith('udp'));
      return serves || (!listeners && (isPort(local) || isPort(remote))) ? `socket:[${inode}]` : [];
    });
}

function readProc(path: string): string {
  return tolerate(GONE_OR_FOREIGN, () => readFileSync(`/proc/${path}`, 'utf8')) ?? '';
}

/** `lsof` exits 1 when it finds nothing, so only a program that did not finish is a failure. */
function run(program: string, args: string[]): string {
  const { stdout, failure } = runProgramSync(program, args, { env: { LC_ALL: 'C' }, timeout: 5 * SECOND });
  if (failure && failure.exitCode === undefined) throw new Error(failure.message, { cause: failure });
  return stdout.toString();
}
