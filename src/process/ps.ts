import { spawnSync } from 'node:child_process';
import { SECOND } from '../core/duration.js';
import { hideTerminals } from './descriptors.js';
import { MARK_DESCRIPTOR, type ProcessEntry, type ProcessTable } from './process-table.js';

/** A network disk that does not answer can hang it. */
const LSOF_TIMEOUT = 10 * SECOND;

export const psTable: ProcessTable = {
  listPids: () => runPs(['-o', 'pid=,state=']).match(/\d+/g)?.map(Number) ?? [],
  list: (pids) => parseEntries(runPs(['-S', '-o', 'pid=,ppid=,pgid=,state=,time=,lstart='], pids)),
  findMarked: (marker) => parseMarked(runPs(['-E', '-ww', '-o', 'pid=,command=']), marker),
  findHolders,
  sumMemoryBytes: (pids) =>
    runPs(['-o', 'rss='], pids)
      .split('\n')
      .reduce((sum, kilobytes) => sum + Number(kilobytes) * 1024, 0),
};

export function parseEntries(text: string): ProcessEntry[] {
  return text.split('\n').flatMap((line) => {
    const [pid, parent, group, state = '', time = '', ...start] = line.trim().split(/\s+/);
    if (start.length === 0) return [];
    return {
      pid: Number(pid),
      startTime: start.join(' '),
      parent: Number(parent),
      session: Number(group),
      isZombie: state.startsWith('Z'),
      isSuspended: state.startsWith('T'),
      cpuSeconds: time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0),
    };
  });
}

/** `ps` prints the environment after the arguments, with nothing to tell them apart. */
export function parseMarked(text: string, marker: string): number[] {
  return text
    .split('\n')
    .filter((line) => `${line} `.includes(` ${marker} `))
    .map((line) => Number.parseInt(line, 10));
}

/** With the descriptor named, a program that merely reads the file, such as an indexer, is not taken for a holder. */
function findHolders(files: string[]): number[] {
  const { stdout } = spawnSync('lsof', ['-t', '-w', '-a', '-d', String(MARK_DESCRIPTOR), '--', ...files], {
    encoding: 'utf8',
    env: { PATH: `/usr/sbin:${process.env.PATH}` },
    stdio: hideTerminals(['ignore', 'pipe', 'ignore'] as const),
    timeout: LSOF_TIMEOUT,
  });
  return (stdout?.match(/^\d+$/gm) ?? []).map(Number);
}

function runPs(args: string[], pids?: number[]): string {
  if (pids?.length === 0) return '';
  const { stdout, pid } = spawnSync('/bin/ps', [...args, ...(pids ? ['-p', pids.join(',')] : ['-A'])], {
    encoding: 'utf8',
    // Start times are compared as text, so they must not depend on the caller's settings.
    env: { LC_ALL: 'C', TZ: 'UTC' },
    stdio: hideTerminals(['ignore', 'pipe', 'ignore'] as const),
    maxBuffer: 64 * 1024 * 1024,
  });
  return (stdout ?? '').replace(new RegExp(`^ *${pid} .*`, 'm'), '');
}
