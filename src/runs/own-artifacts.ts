import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { RunView } from '../core/fold.js';
import { buildResult } from '../core/fold-result.js';
import type { RunFolder } from '../journal/folders.js';
import { bestEffort } from '../system/best-effort.js';
import { NAMES, readResultFile } from './artifact-names.js';

/** Once a later run has replaced a run's reports, or they are gone, its result names the copies in its own folder. */
export async function withOwnArtifacts(folder: RunFolder, view: RunView): Promise<RunView> {
  const { closed, ending } = view;
  if (!closed || !ending || readResultFile(closed.artifacts.result)?.runId === folder.id) return view;
  // A journal that was copied here alone has no files of its own to name.
  if (!existsSync(folder.patch)) return view;
  const { artifactsIn, writeResult } = await import('./artifacts.js');
  const artifacts = { ...artifactsIn(folder.dir, folder, view.started.at), log: folder.log };
  const moved = { ...closed, artifacts };
  if (!existsSync(join(folder.dir, NAMES.result))) bestEffort(() => writeResult(buildResult(view, ending, moved)));
  return { ...view, closed: moved };
}
