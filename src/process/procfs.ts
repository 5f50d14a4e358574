import { readdirSync, readFileSync } from 'node:fs';
import { tolerate } from '../system/expected-errors.js';
import type { ProcessEntry, ProcessTable } from './process-table.js';

/** Linux reports times in this unit whatever the kernel's own clock rate is. */
const TICKS_PER_SECOND = 100;

/** What /proc answers for a process that has just ended, or that is another user's. */
export const GONE_OR_FOREIGN = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM'];

export const procfsTable: ProcessTable = {
  listPids,
  list: (pids = listPids()) => pids.flatMap(readEntry),
  findMarked(marker, pids): number[] {
    const entry = Buffer.from(`\0${marker}\0`).toString('latin1');
    return pids.filter((pid) => `\0${readProc(pid, 'environ')}\0`.includes(entry));
  },
  sumMemoryBytes: (pids) => pids.reduce((sum, pid) => sum + readMemoryBytes(pid), 0),
};

function listPids(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

function readEntry(pid: number): ProcessEntry[] {
  const stat = readProc(pid, 'stat');
  if (stat === '') return [];
  // The name before these fields may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  return [
    {
      pid,
      startTime: fields[19] ?? '',
      parent: Number(fields[1]),
      session: Number(fields[3]),
      // A process whose main thread has ended shows as a zombie while its other threads run.
      isZombie: /[ZX]/.test(fields[0] ?? '') && Number(fields[17]) <= 1,
      isSuspended: fields[0] === 'T',
      cpuSeconds: ticks / TICKS_PER_SECOND,
    },
  ];
}

/** Pages of mapped files are left out: they are shared, and the kernel can drop them. */
function readMemoryBytes(pid: number): number {
  const status = readProc(pid, 'status');
  const kilobytes = /^RssAnon:\s*(\d+)/m.exec(status) ?? /^VmRSS:\s*(\d+)/m.exec(status);
  return Number(kilobytes?.[1] ?? 0) * 1024;
}

function readProc(pid: number, name: string): string {
  return tolerate(GONE_OR_FOREIGN, () => readFileSync(`/proc/${pid}/${name}`, 'latin1')) ?? '';
}
