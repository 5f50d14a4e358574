import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { looksLikePlaceholder } from '../core/placeholder.js';
import { oneLine } from '../core/text.js';
import { readBaselineLists, type TakenBaseline } from './baseline.js';
import { noteByproducts, readLedger, undoByproducts } from './byproducts.js';
import { showPath } from './entries.js';
import { splitForced } from './forced.js';
import { gitText } from './git.js';
import { MAX_FILE_MB, scanProject } from './scan.js';
import { copyIndex, openShadow, type Shadow, type Store } from './shadow.js';
import { listTreeChanges, updateIndex } from './trees.js';

/** The project's files at one moment, less the ignored ones. */
export interface Snapshot {
  /** The id of a tree in the store. */
  tree: string;
  /** They name the files that could not be taken in. */
  warnings: string[];
}

/** What the checks wrote is not part of it. */
export function takeSnapshot(store: Store, baseline: TakenBaseline): Promise<Snapshot> {
  return withOwnIndex(store, baseline, async (shadow) => {
    const { takenAt } = baseline;
    const { ignored } = readBaselineLists(shadow);
    const forced = await splitForced(
      shadow,
      (path, bornAt) => ignored.has(path) || (bornAt < takenAt && liesIn(ignored, path)),
    );
    // A `.env` that was there all along is not the run's work just because its ignore rule went away.
    const skipped = await scanProject(shadow, {
      tracked: forced.added,
      isLeftOut: (path, stats) =>
        ignored.has(path) ||
        (stats.ctimeMs < takenAt && liesIn(ignored, path)) ||
        looksLikePlaceholder(path, () => stats),
    });
    await updateIndex(shadow, undoByproducts(shadow));
    const warnings = skipped
      .filter(({ changedAt }) => changedAt > takenAt + 1)
      .map(({ path }) => `${oneLine(path)} is left out of the changes: it is unreadable or over ${MAX_FILE_MB} MB.`);
    return { tree: await gitText(['write-tree', '--missing-ok'], shadow), warnings: [...warnings, ...forced.warnings] };
  });
}

/** Call it when checks have ended. Gives the files of their snapshot that changed while they ran. */
export async function settleChecks(store: Store, baseline: TakenBaseline): Promise<string[]> {
  const shadow = openShadow(store, baseline.prefix);
  const { checking } = readLedger(shadow);
  if (checking === undefined) return [];
  const changes = await listTreeChanges(shadow, checking, (await takeSnapshot(store, baseline)).tree);
  noteByproducts(shadow, changes);
  return changes.filter(({ before }) => before !== undefined).map(({ path }) => showPath(shadow, path));
}

/** Works on a copy of the baseline's index, so that work which is killed halfway leaves nothing in the way of the next. */
export async function withOwnIndex<Value>(
  store: Store,
  { prefix }: TakenBaseline,
  work: (shadow: Shadow) => Promise<Value>,
): Promise<Value> {
  const shadow = openShadow(store, prefix, `index-${randomUUID()}`);
  copyIndex(resolve(shadow.gitDir, 'index'), shadow.indexFile);
  try {
    return await work(shadow);
  } finally {
    rmSync(shadow.indexFile, { force: true });
  }
}

function liesIn(folders: Set<string>, path: string): boolean {
  return [...path.matchAll(/\//g)].some(({ index }) => folders.has(path.slice(0, index + 1)));
}
