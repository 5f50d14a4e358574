/** A pid is reused; with the start time it names one process for good. */
export interface ProcessIdentity {
  pid: number;
  /** Opaque: only ever compared. */
  startTime: string;
}

/** One reading of what a run's processes use. */
export interface ResourceSample {
  /** Of all the processors that the run may use, since the last reading. */
  cpuPercent: number;
  memoryBytes: number;
  /** What the machine or container allows. */
  memoryLimitBytes: number;
  diskFreeBytes: number;
  diskTotalBytes: number;
}
