import type { BacklogResult } from '../core/backlog.js';
import type { Environment } from '../core/layout.js';
import type { SettingsInput } from '../core/settings.js';
import { refuseInsideRun } from '../landing/only-a-person.js';
import { realFolder } from '../system/real-folder.js';
import { coordinate } from './coordinate.js';
import { createBacklog, type NewBacklog } from './create.js';
import { readListFile } from './lists/file.js';

interface Options extends SettingsInput, Omit<NewBacklog, 'project' | 'startedIn' | 'list' | 'flags'> {
  file: string;
  cwd?: string;
  env?: Environment;
  signal?: AbortSignal;
  onStart?: (backlogId: string) => void;
}

/** The library's `runBacklog`. */
export async function runList({
  file,
  cwd = '.',
  env = process.env,
  signal,
  onStart,
  ...options
}: Options): Promise<BacklogResult> {
  // The caller chooses `env`, and could leave a run's mark out of it.
  refuseInsideRun('backlog run', process.env);
  const {
    jobs,
    attempts,
    mergeBatch,
    maxTotalCost,
    maxTotalTokens,
    into,
    again,
    inOrder,
    tag,
    rehearsal,
    config,
    configRef,
    ...flags
  } = options;
  const project = realFolder(cwd);
  const backlog = await createBacklog({ ...options, project, flags, list: await readListFile(file, project) }, env);
  return coordinate(backlog, { env, signal, onEvent: ({ type }) => type === 'took_over' && onStart?.(backlog.id) });
}
