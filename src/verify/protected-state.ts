import { finishNow, type Pausable } from '../system/pausable.js';
import { fingerprint, stampOf } from './fingerprint.js';
import { type ProtectedFile, walkProtected } from './protected-files.js';

/** A fingerprint of each protected file that exists, by its path. A folder stands for all that is in it. */
export type Fingerprints = Record<string, string>;

/** What is watched. A wildcard does not enter `ownPaths`, where Chaperone and the agent write. */
export interface Watched {
  project: string;
  patterns: string[];
  ownPaths?: string[];
}

/** How each file stood when it was found to have its fingerprint. While it stands so, it is not read again. */
const stamps = new WeakMap<Fingerprints, Map<string, string | undefined>>();

export function* takeFingerprints(watched: Watched): Pausable<Fingerprints> {
  const fingerprints: Fingerprints = {};
  const taken = stampsOf(fingerprints);
  for (const file of filesOf(watched)) {
    if (file && !taken.has(file.key)) {
      taken.set(file.key, stampOf(file.stats));
      fingerprints[file.key] = yield* fingerprint(file.path, file.stats);
    }
    yield;
  }
  return fingerprints;
}

/** The protected paths that were changed, added or removed since the fingerprints were taken. */
export function* compareFingerprints(watched: Watched, fingerprints: Fingerprints): Pausable<string[]> {
  const known = stampsOf(fingerprints);
  const missing = new Set(Object.keys(fingerprints));
  const changed = new Set<string>();
  for (const file of filesOf(watched)) {
    yield;
    if (!file) continue;
    missing.delete(file.key);
    const stamp = stampOf(file.stats);
    if (stamp !== undefined && stamp === known.get(file.key)) continue;
    if ((yield* fingerprint(file.path, file.stats)) === fingerprints[file.key]) known.set(file.key, stamp);
    else changed.add(file.key);
  }
  return [...changed, ...missing].sort();
}

export function snapshotProtected(project: string, patterns: string[]): Fingerprints {
  return finishNow(takeFingerprints({ project, patterns }));
}

export function findTampering(project: string, patterns: string[], fingerprints: Fingerprints): string[] {
  return finishNow(compareFingerprints({ project, patterns }, fingerprints));
}

function* filesOf({ project, patterns, ownPaths = [] }: Watched): Generator<ProtectedFile | undefined> {
  for (const pattern of patterns) yield* walkProtected(project, pattern, ownPaths);
}

function stampsOf(fingerprints: Fingerprints): Map<string, string | undefined> {
  const known = stamps.get(fingerprints) ?? new Map<string, string | undefined>();
  stamps.set(fingerprints, known);
  return known;
}
