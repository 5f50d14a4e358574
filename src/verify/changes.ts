import type { Changes } from '../core/result.js';
import type { Snapshot } from '../core/snapshots.js';
import { describeLeftOut } from '../core/snapshots.js';
import { compare } from '../workspace/store/changes.js';
import { readVersions } from '../workspace/store/diff.js';
import { settleChecks, takeSnapshot } from '../workspace/store/snapshot.js';
import type { Store } from '../workspace/store/store.js';
import { bearsOnTests, findWeakenedTests } from './weakened.js';
import { matcherOf } from './work.js';

interface Request {
  checks: string[];
  mayChange?: string[];
  /** By default, a new one is taken. */
  snapshot?: Snapshot;
  /** Where the patch is written. It is empty when nothing changed. */
  patch: string;
}

export interface CollectedChanges {
  changes: Changes;
  /** The snapshot that the changes lead to. */
  snapshot: Snapshot;
  /** One sentence for each way in which the tests ask less than they did. */
  weakenedTests: string[];
  warnings: string[];
}

/** Compares the project with its baseline. It can be called again and again. */
export async function collectChanges(store: Store, request: Request): Promise<CollectedChanges> {
  const { checks, mayChange = [], patch } = request;
  // The checks may have been cut short before what they wrote was noted.
  await settleChecks(store);
  const snapshot = request.snapshot ?? (await takeSnapshot(store));
  const { changes, differences, warnings } = await compare(store, snapshot, patch);
  const relevant = differences.filter(({ change }) => bearsOnTests(change.path));
  const weakenedTests = findWeakenedTests(await readVersions(store, relevant), checks, matcherOf(mayChange));
  return { changes, snapshot, weakenedTests, warnings: [...warnings, ...snapshot.leftOut.map(describeLeftOut)] };
}
