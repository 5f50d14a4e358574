// Who made the ignored files in a run's worktree. No snapshot holds them, so the journal's times have to tell.

import { lstatSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import type { JournalEvent } from '../core/events.js';
import type { RunView } from '../core/fold.js';
import { endedAt } from '../core/fold.js';
import { holdsLogsOrTemporaries, isGeneratedFile } from '../core/generated.js';
import { type RunFolder, runFolder } from '../journal/folders.js';
import { readJournal, readView } from '../journal/read.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { listWritten } from '../verify/written.js';
import { areEqual, type Origins } from '../workspace/only-copy.js';
import { readHandedBack } from './handed-back.js';

/** A file's time comes from a coarser clock than an event's, and so may be a little earlier. */
const CLOCK_LAG_MS = 20;
/** Until the last of these, the agent can only read. */
const PREPARING: JournalEvent['type'][] = ['prepared', 'baseline'];

type Span = [from: number, to: number];

interface Run {
  folder: RunFolder;
  view: RunView;
}

/** `root` is the worktree, and `folder` the latest run in it. */
export function originsIn(root: string, folder: RunFolder): Origins {
  const runs = chainFrom(folder);
  const live = runs.map(({ view }): Span => [view.started.at, endedAt(view)]);
  const spans = runs.map(spansOfTools);
  const byChecks = spans.flatMap(({ checks }) => checks);
  const byTools = [...byChecks, ...spans.flatMap(({ preparing }) => preparing)];
  const changedIn = (when: Span[], path: string): boolean => {
    const at = tolerate(OUT_OF_REACH, () => lstatSync(join(root, path)).ctimeMs) ?? Number.NaN;
    return when.some(([from, to]) => at >= from - CLOCK_LAG_MS && Math.floor(at) <= to);
  };
  return {
    byAgent: runs.flatMap((run) => listChangedByAgent(root, run)),
    hadAgent: runs.some(({ view }) => view.prepared !== undefined),
    withoutByproducts(paths): string[] {
      const made = new Set(paths.filter((path) => changedIn(byTools, path)));
      // The agent runs the tests too, and they may write a new file each time.
      const shapes = new Set([...made].filter((path) => changedIn(byChecks, path)).map(shapeOf));
      const looksMade = (path: string): boolean => hasGeneratedName(path) || shapes.has(shapeOf(path));
      return paths.filter((path) => !made.has(path) && !(looksMade(path) && changedIn(live, path)));
    },
  };
}

function chainFrom(folder: RunFolder): Run[] {
  const view = readView(folder);
  if (!view) return [];
  const { resumedFrom } = view.started;
  return [{ folder, view }, ...(resumedFrom === null ? [] : chainFrom(runFolder(folder.state, resumedFrom)))];
}

/** When only Chaperone wrote there. The copying, an install and the setup are its preparing. */
function spansOfTools({ folder, view }: Run): { preparing: Span[]; checks: Span[] } {
  const preparing: Span = [view.started.at, view.prepared ? view.started.at : endedAt(view)];
  const checks: Span[] = [];
  let checking: Span | undefined;
  for (const event of readJournal(folder)) {
    if (PREPARING.includes(event.type)) preparing[1] = Math.max(preparing[1], event.at);
    else if (event.type === 'tried' && event.trial.kind === 'before') {
      checks.push([preparing[1] + CLOCK_LAG_MS, event.at]);
    } else if (event.type === 'stage') {
      if (checking) checking[1] = event.at;
      // The agent's last write may have come within the lag of the clock.
      checking = event.stage === 'verify' ? [event.at + CLOCK_LAG_MS, endedAt(view)] : undefined;
      if (checking) checks.push(checking);
    }
  }
  const moved = readHandedBack(folder);
  const moving: Span[] = moved === undefined || moved === 'moving' ? [] : [[moved.startedAt ?? moved.at, moved.at]];
  return { preparing: [preparing, ...moving], checks };
}

function listChangedByAgent(root: string, { folder, view }: Run): string[] {
  return listWritten(folder.baseline).flatMap(({ path, original }) => {
    const file = join(view.started.workspace, path);
    return original !== null && areEqual(file, original) ? [] : [relative(root, file)];
  });
}

function hasGeneratedName(path: string): boolean {
  return isGeneratedFile(posix.basename(path)) || path.split('/').slice(0, -1).some(holdsLogsOrTemporaries);
}

/** Equal for paths that differ only in numbers and hexadecimal ids. */
function shapeOf(path: string): string {
  return path.replace(/[0-9a-f]*\d[0-9a-f]*/g, '#');
}
