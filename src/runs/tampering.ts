import { hashLocalSettings, isPlaceholder, LOCAL_SETTINGS } from '../agents/leftovers.js';
import type { Prepared } from '../core/events.js';
import type { RunView } from '../core/fold.js';
import { PLAN_FILE } from '../core/layout.js';
import { finishInSlices } from '../system/pausable.js';
import { compareFingerprints, findTampering, takeFingerprints, type Watched } from '../verify/protected-state.js';

type Fingerprints = Pick<Prepared, 'protectedPatterns' | 'protectedFiles' | 'localSettings' | 'ownPaths'>;

/** Notes how the protected files stand. A resumed run keeps the `earlier` notes, and adds what is newly protected. */
export async function fingerprintProtected(
  { project, patterns, ownPaths }: Watched,
  earlier: Fingerprints | undefined,
  signal: AbortSignal,
): Promise<Fingerprints> {
  const added = patterns.filter((pattern) => !earlier?.protectedPatterns.includes(pattern));
  const taken = await finishInSlices(takeFingerprints({ project, patterns: added, ownPaths }), signal);
  return {
    protectedPatterns: [...(earlier?.protectedPatterns ?? []), ...added],
    protectedFiles: Object.assign(taken, earlier?.protectedFiles),
    localSettings: earlier?.localSettings ?? hashLocalSettings(project),
    ownPaths,
  };
}

/** It rejects once `signal` aborts. */
export async function findTampered(view: RunView, signal?: AbortSignal): Promise<string[]> {
  const { interactive, settings } = view.started;
  const expected = [
    // The agent saves there what a person at the terminal answers.
    (interactive || isSharedWithCaller(view)) && LOCAL_SETTINGS,
    settings.plan !== 'never' && PLAN_FILE,
  ];
  const isNewPlaceholder = (path: string): boolean =>
    view.prepared?.protectedFiles[path] === undefined && isPlaceholder(view.started.workspace, path);
  return (await listChanged(view, signal)).filter((path) => !expected.includes(path) && !isNewPlaceholder(path));
}

export function hasNewAllowRules(view: RunView): boolean {
  const before = view.prepared?.protectedFiles[LOCAL_SETTINGS];
  const fingerprints: Prepared['protectedFiles'] = before === undefined ? {} : { [LOCAL_SETTINGS]: before };
  return isSharedWithCaller(view) && findTampering(view.started.workspace, [LOCAL_SETTINGS], fingerprints).length > 0;
}

/** The agent that started a detached run saves its person's answers in the same file. Hooks outrank those. */
function isSharedWithCaller({ started, prepared }: RunView): boolean {
  const { detached, settings, workspace } = started;
  return detached && !settings.screenOnly && prepared?.localSettings === hashLocalSettings(workspace);
}

async function listChanged({ started, prepared }: RunView, signal?: AbortSignal): Promise<string[]> {
  if (!prepared) return [];
  const watched = { project: started.workspace, patterns: prepared.protectedPatterns, ownPaths: prepared.ownPaths };
  return finishInSlices(compareFingerprints(watched, prepared.protectedFiles), signal);
}
