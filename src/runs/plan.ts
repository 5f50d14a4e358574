import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { RunView } from '../core/fold.js';
import { PLAN_FILE } from '../core/layout.js';
import { clip } from '../core/text.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';

/** The plan that the agent wrote during this run, if any. */
export function readPlan({ started }: RunView): string | null {
  const path = join(started.workspace, PLAN_FILE);
  const stats = tolerate(OUT_OF_REACH, () => statSync(path));
  if (!stats?.isFile() || stats.mtimeMs < started.at || stats.size > 1024 * 1024) return null;
  return clip(tolerate(OUT_OF_REACH, () => readFileSync(path, 'utf8').trim()) ?? '', 20_000) || null;
}
