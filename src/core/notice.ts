export const NOTICE_KINDS = ['pass', 'fail', 'escalate', 'timeout', 'approval', 'watchdog', 'monitor'] as const;

/** Something that a person should hear of. */
export interface Notice {
  kind: (typeof NOTICE_KINDS)[number];
  /** One line: what happened. */
  title: string;
  detail: string;
  /** The command to type next. */
  nextStep: string | null;
  runId: string | null;
  /** The project's folder, or the monitored database. */
  project: string;
  at: string;
}
