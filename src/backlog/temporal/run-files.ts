// A run's files go back to the coordinator, where `list`, `report`, `logs` and `diff` read them as those of any run.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JournalEvent } from '../../core/events.js';
import { parseObject } from '../../core/fields.js';
import { resultOf } from '../../core/fold-result.js';
import type { RunFolder } from '../../journal/folders.js';
import { readView } from '../../journal/read.js';
import { artifactsIn, publishStored } from '../../runs/artifacts.js';
import { markElsewhere } from '../../runs/elsewhere.js';
import { writeAtomically } from '../../system/atomic.js';
import { ifExists } from '../../system/expected-errors.js';
import type { Reply } from './messages.js';

/** In the order of their worth. */
const FILES = ['journal', 'patch', 'log', 'page', 'recording'] as const;
const LARGEST_FILE = 32 * 1024 * 1024;

/** In latin1 each byte is one character, so that a patch of any encoding survives. */
export function readRunFiles(folder: RunFolder, hide: (text: string) => string): Reply['files'] {
  const fitting = FILES.filter((name) => ifExists(() => statSync(folder[name]).size <= LARGEST_FILE));
  return Object.fromEntries(fitting.map((name) => [name, hide(readFileSync(folder[name], 'latin1'))]));
}

interface Home {
  folder: RunFolder;
  project: string;
  /** The folder for the run's reports. */
  reports: string;
}

/** It can be done again after a crash. A worker that shares the state folder has left the run there itself. */
export function storeRunFiles({ files, worker }: Reply, home: Home): void {
  const { folder, reports } = home;
  if (files.journal === undefined && !existsSync(folder.dir)) return;
  for (const dir of [folder.dir, reports]) mkdirSync(dir, { recursive: true, mode: 0o700 });
  if (!existsSync(folder.journal)) {
    markElsewhere(folder, worker.name);
    if (files.journal === undefined) return;
    for (const name of FILES.slice(1))
      writeFileSync(folder[name], files[name] ?? '', { encoding: 'latin1', mode: 0o600 });
    const missing = FILES.filter((name) => files[name] === undefined);
    const note = `It ran on the worker ${worker.name}, which keeps its worktree and its conversation${missing.length > 0 ? `, and did not send its ${missing.join(', ')}` : ''}.`;
    writeAtomically(folder.journal, moveJournal(Buffer.from(files.journal, 'latin1').toString(), home, note));
  }
  const view = readView(folder);
  const result = view && resultOf(view);
  if (!view || !result) return;
  publishStored({ ...result, artifacts: artifactsIn(reports, folder, view.started.at) }, folder);
}

/** No path of the worker's stays where a command would act on it. The run reads as one whose worktree is removed. */
function moveJournal(journal: string, { folder, project, reports }: Home, note: string): string {
  const path = join(folder.state, 'worktrees', folder.id);
  let startedAt = 0;
  function move(event: JournalEvent): JournalEvent {
    if (event.type === 'closed')
      return { ...event, warnings: [...event.warnings, note], artifacts: artifactsIn(reports, folder, startedAt) };
    if (event.type !== 'started') return event;
    startedAt = event.at;
    return {
      ...event,
      project,
      mainProject: undefined,
      workspace: path,
      config: null,
      configRef: null,
      settingsFiles: [],
      worktree: event.worktree && { ...event.worktree, path },
      settings: { ...event.settings, artifacts: undefined },
    };
  }
  const events = journal.split('\n').flatMap((line) => parseObject(line) ?? []) as unknown as JournalEvent[];
  return events.map((event) => `${JSON.stringify(move(event))}\n`).join('');
}
