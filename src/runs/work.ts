import { relative } from 'node:path';
import type { RunView } from '../core/fold.js';
import { PLAN_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshots.js';
import { findInGit, NOTHING_IN_GIT } from '../secrets/in-git.js';
import type { KnownSecrets } from '../secrets/known.js';
import { findLeaks, type Leaks, warnOfSecretsOutsideDiff } from '../secrets/leaks.js';
import { readMemory, writeMemory } from '../secrets/memory.js';
import { hideInText } from '../secrets/occurrences.js';
import { hideInPatch } from '../secrets/patch.js';
import type { CollectedChanges } from '../verify/changes.js';
import { collectChanges } from '../verify/changes.js';
import type { Store } from '../workspace/store/store.js';

export interface InspectedWork extends CollectedChanges {
  unchanged: boolean;
  /** Where the work adds a known secret. */
  leaks: string[];
}

/** A live run inspects a snapshot before its checks, and closes with the same one. */
const inspected = new WeakMap<Snapshot, InspectedWork>();

/** What the agent has done to the project: up to the snapshot that is being checked, else up to now. A plan alone is no work. */
export async function inspectWork(
  store: Store,
  { started, snapshot, evidence }: RunView,
  patch: string,
  secrets: KnownSecrets,
): Promise<InspectedWork> {
  // Without evidence the checks were cut short, and what they wrote has yet to be noted.
  const known = evidence && snapshot && inspected.get(snapshot);
  if (known) return known;
  const { checks, settings, policy, workspace } = started;
  const collected = await collectChanges(store, { checks, mayChange: settings.mayChange, snapshot, patch });
  const { files, commits } = collected.changes;
  // Only a person's `allow` or `approve --always` can change the policy without ending the run.
  const noWork = [PLAN_FILE, ...policy.sources.map(({ path }) => relative(workspace, path))];
  const { places, inPatch } = await searchWork(store, collected, started.at, secrets);
  const outside = await warnOfSecretsOutsideDiff(store, collected.snapshot, secrets.certain());
  const work = {
    ...collected,
    changes: { ...collected.changes, files: files.map((file) => ({ ...file, path: hideInText(file.path, inPatch) })) },
    warnings: [...collected.warnings, ...outside, ...hideInPatch(patch, inPatch)],
    unchanged: commits.length === 0 && files.every(({ path }) => noWork.includes(path)),
    leaks: places,
  };
  if (snapshot) inspected.set(snapshot, work);
  return work;
}

async function searchWork(
  store: Store,
  { snapshot, changes }: CollectedChanges,
  startedAt: number,
  secrets: KnownSecrets,
): Promise<Leaks> {
  const [certain, late, earlier] = [secrets.certain(), secrets.late(), readMemory(store.folder)];
  const inGit = certain.length === 0 ? NOTHING_IN_GIT : await findInGit(store, startedAt, earlier?.elsewhere ?? []);
  const leaks = await findLeaks(store, { ...inGit, snapshot, commits: changes.commits.map(({ id }) => id) }, certain);
  writeMemory(store.folder, {
    at: Date.now(),
    traces: leaks.traces,
    elsewhere: inGit.elsewhere.map(({ id }) => id),
    // Whoever closes a lost run may lack some of its secrets, so that search clears nothing.
    searched: late ? { tree: snapshot.tree, from: snapshot.from } : earlier?.searched,
    late: late ?? earlier?.late ?? [],
  });
  return leaks;
}
