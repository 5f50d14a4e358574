// A run keeps copies of ignored files, such as `.env`, for undo. They must not outlive their use.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/errors.js';
import type { StoredRun } from '../journal/overview.js';
import { readView } from '../journal/read.js';
import { openRunStore } from '../runs/store.js';
import { listWritten } from '../verify/written.js';
import { dropCopies, listChangedByRun, listCopied } from '../workspace/store/drop-data.js';
import { removeOldCopies } from '../workspace/store/upgrade.js';
import { displacedIgnoredIn } from './undo-displaced.js';

export interface CleanedCopies {
  runId: string;
  /** The files whose copies were removed, or with `dryRun` would be. */
  files: string[];
  /** Why they could not be. */
  problem?: string;
}

interface Request {
  /** The ids of the runs that lose all their copies, as do the runs that those resume. */
  named?: string[];
  dryRun?: boolean;
}

/** Removes the copies of the files that a run left alone. `runs` are newest first. */
export async function cleanCopies(runs: StoredRun[], { named, dryRun }: Request): Promise<CleanedCopies[]> {
  const chosen = new Set(named);
  const inUse = new Set<string>();
  const cleaned: CleanedCopies[] = [];
  for (const run of runs) {
    const runId = run.folder.id;
    const { resumedFrom, outcome } = run.overview;
    // A run that resumes another starts by copying its store.
    if (resumedFrom && !outcome) inUse.add(resumedFrom);
    if (resumedFrom && chosen.has(runId)) chosen.add(resumedFrom);
    if (!outcome || inUse.has(runId) || (named && !chosen.has(runId))) continue;
    try {
      const files = await removeCopies(run, chosen.has(runId), dryRun === true);
      if (files.length > 0) cleaned.push({ runId, files });
    } catch (error) {
      cleaned.push({ runId, files: [], problem: messageOf(error) });
    }
  }
  return cleaned;
}

async function removeCopies({ folder }: StoredRun, isNamed: boolean, dryRun: boolean): Promise<string[]> {
  const view = readView(folder);
  if (!view?.baseline?.tree || !existsSync(folder.baseline)) return [];
  const { workspace } = view.started;
  const store = await openRunStore(folder, { project: workspace }, view.baseline);
  const kept = isNamed ? [] : listChangedByRun(store);
  const data = listCopied(store).filter((path) => !kept.includes(path));
  const written = listWritten(store.folder).flatMap(({ original }) => (isNamed && original) || []);
  if (!dryRun) {
    const snapshots = [view.closed?.tree, view.evidence?.tree].flatMap((tree) => tree ?? []);
    await dropCopies(store, data, snapshots);
    removeOldCopies(store, join(folder.dir, 'undone'), data);
    for (const original of written) rmSync(original);
    if (isNamed) rmSync(displacedIgnoredIn(folder), { recursive: true, force: true });
  }
  return data;
}
