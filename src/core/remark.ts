import type { Environment } from './layout.js';
import type { Settings } from './settings.js';

/** A `problem` stops a run or keeps it from passing. With a `warning` it goes ahead. */
export interface Remark {
  status: 'ok' | 'warning' | 'problem';
  message: string;
  cure: string | null;
}

/** What is examined. Where a settings file is broken, `settings` holds the defaults and the flags. */
export interface Patient {
  project: string;
  env: Environment;
  settings: Settings;
  settingsLoaded: boolean;
}

export const ok = (message: string): Remark => ({ status: 'ok', message, cure: null });
export const warning = (message: string, cure: string): Remark => ({ status: 'warning', message, cure });
export const problem = (message: string, cure: string): Remark => ({ status: 'problem', message, cure });
