import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { readText } from '../system/read-text.js';

/** What the machine and this process's control groups (v1 or v2) allow, whichever is least. */
export function readLimits(root = '/'): { memoryBytes: number; processors: number } {
  const memory = [totalmem()];
  const processors = [availableParallelism()];
  for (const folder of listGroupFolders(root)) {
    const read = (name: string): string => readText(join(folder, name)).trim();
    const [quota, period] = read('cpu.max').split(' ');
    memory.push(Number(read('memory.max')), Number(read('memory.limit_in_bytes')));
    processors.push(
      Number(quota) / Number(period),
      Number(read('cpu.cfs_quota_us')) / Number(read('cpu.cfs_period_us')),
    );
  }
  return { memoryBytes: findLeast(memory), processors: findLeast(processors) };
}

/** Each group and those above it: their limits apply too, and a container may see only the top one. */
function listGroupFolders(root: string): string[] {
  return readText(join(root, 'proc/self/cgroup'))
    .split('\n')
    .flatMap((line) => {
      const [, controllers, path] = /^\d+:([^:]*):(.*)$/.exec(line) ?? [];
      if (controllers === undefined || path === undefined) return [];
      const names = path.split('/');
      return names.map((_, depth) => join(root, 'sys/fs/cgroup', controllers, ...names.slice(0, depth + 1)));
    });
}

/** "No limit" reads as `max`, -1 or a missing file, none of which is a positive number. */
function findLeast(limits: number[]): number {
  return Math.min(...limits.filter((limit) => limit > 0));
}
