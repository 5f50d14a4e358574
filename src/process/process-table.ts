import type { ProcessIdentity } from '../core/process.js';

/** The highest descriptor that every shell can name. */
export const MARK_DESCRIPTOR = 9;

export interface ProcessEntry extends ProcessIdentity {
  parent: number;
  /** The Unix session; where the system does not tell it, the process group. */
  session: number;
  isZombie: boolean;
  isSuspended: boolean;
  /** With the children it has waited for, where the system tells. */
  cpuSeconds: number;
}

/** How one system tells about its processes. */
export interface ProcessTable {
  listPids(): number[];
  /** These processes, or all. */
  list(pids?: number[]): ProcessEntry[];
  /** Those of `pids` whose environment has this `NAME=value` entry. */
  findMarked(marker: string, pids: number[]): number[];
  /**
   * Only where the system hides some environments, as macOS does those of its own programs. The processes that hold one
   * of these files open as `MARK_DESCRIPTOR`.
   */
  findHolders?(files: string[]): number[];
  sumMemoryBytes(pids: number[]): number;
}
