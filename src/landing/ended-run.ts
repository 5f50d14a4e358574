import type { CheckTerms } from '../checker/terms.js';
import { UsageError } from '../core/errors.js';
import type { RunView } from '../core/fold.js';
import { resultOf } from '../core/fold-result.js';
import type { Environment } from '../core/layout.js';
import type { Result } from '../core/result.js';
import type { TakenBaseline } from '../core/snapshots.js';
import { type RunFolder, runFolder } from '../journal/folders.js';
import { readView } from '../journal/read.js';
import { resolveDestinations } from '../notify/destinations.js';
import { lookAt } from '../runs/follow.js';
import { reloadNotify } from '../runs/notices.js';
import { openRunStore } from '../runs/store.js';
import type { Store } from '../workspace/store/store.js';
import type { StoredChange } from '../workspace/store/stored-change.js';
import { readStoredChange } from '../workspace/store/stored-change.js';

export interface EndedRun {
  folder: RunFolder;
  view: RunView;
  result: Result;
}

export async function openEndedRun(folder: RunFolder, env: Environment): Promise<EndedRun> {
  const view = await lookAt(folder, env);
  const result = resultOf(view);
  if (!result)
    throw new UsageError(`run ${folder.id} has not ended. Wait for it with \`chaperone wait ${folder.id}\`.`);
  return { folder, view, result };
}

/** The runs that this one resumes, the latest first, as far as they are still stored. */
export function earlierRuns({ folder, result }: EndedRun): EndedRun[] {
  if (result.resumedFrom === null) return [];
  const earlierFolder = runFolder(folder.state, result.resumedFrom);
  const view = readView(earlierFolder);
  const earlierResult = view && resultOf(view);
  if (!view || !earlierResult) return [];
  const earlier = { folder: earlierFolder, view, result: earlierResult };
  return [earlier, ...earlierRuns(earlier)];
}

/** For a command that hands a run's work on. */
export function refuseListRun({ result: { listFile, runId, nextStep } }: EndedRun): void {
  if (listFile === undefined) return;
  throw new UsageError(`run ${runId} is one of \`backlog plan\`, and has no work to hand on. Next step: ${nextStep}`);
}

export function baselineOf({ folder, view }: EndedRun): TakenBaseline {
  if (view.baseline?.tree) return view.baseline;
  throw new UsageError(`run ${folder.id} has no snapshot of the project, so its changes are not known`);
}

function storeOf(run: EndedRun): Promise<Store> {
  return openRunStore(run.folder, { project: run.view.started.workspace }, baselineOf(run));
}

/** From the baseline to the snapshot that the verdict is about. */
export async function changeOf(run: EndedRun): Promise<StoredChange> {
  const { folder, result, view } = run;
  const store = await storeOf(run);
  if (result.evidence.tree === null && !view.closed?.isComplete && result.changes.files.length === 0) {
    throw new UsageError(`the changes of run ${folder.id} are not known. See \`chaperone report ${folder.id}\`.`);
  }
  return readStoredChange(store, result.evidence.tree ?? undefined, folder.patch);
}

/** The terms on which the run's own work was checked. */
export function checkTermsOf(run: EndedRun, env: Environment): CheckTerms {
  const { started, before, registries = [], prepared } = run.view;
  const { checks, settings, project, policy } = started;
  return {
    checks,
    settings,
    project,
    prefix: baselineOf(run).prefix,
    before,
    secretVariables: [
      ...(started.secretVariables ?? []),
      ...resolveDestinations(reloadNotify(started, env), env).variables,
    ],
    policy,
    protect: prepared?.protectedPatterns ?? [],
    registries,
  };
}

/** For an outcome that rests on the run's last snapshot, where that lacks some of its work. */
export function warnIfIncomplete({ folder, view }: EndedRun): string[] {
  if (view.closed?.isComplete !== false) return [];
  return [
    `Some of the run's changes are not in its snapshot, and are left out: see \`chaperone report ${folder.id}\`.`,
  ];
}
