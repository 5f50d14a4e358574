import type { Mask } from '../core/mask.js';
import type { Work } from '../core/trials.js';
import { compileGlob } from '../system/glob.js';
import { listDifferences, readVersions } from '../workspace/store/diff.js';
import type { Store } from '../workspace/store/store.js';
import { differsOnlyInImports, isRewritten } from './harness/rewritten.js';
import { mixTrees } from './harness/trees.js';
import { countInstalls, findIgnoredWork } from './ignored-work.js';
import { readTestText } from './test-text.js';
import { bearsOnTests } from './weakened.js';

interface Request {
  snapshot: string;
  /** Like ignored files, these are on the disk and not in the snapshot. */
  outwardLinks: string[];
  checks: string[];
  mayChange: string[];
  /** Applied before a test's text is cut, since a part of a secret is not known for one. */
  mask?: Mask;
}

/** A folder stands for all that is in it. */
export function matcherOf(globs: string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => glob.replace(/^\.\/|\/$/g, '')).flatMap((glob) => [glob, `${glob}/**`]);
  const matchers = patterns.map((pattern) => compileGlob(pattern));
  return (path) => matchers.some((matcher) => matcher.match(path));
}

export function conditionsOf(tree: string, ignoredDigest = '', installs = 0): string {
  return `${tree}:${installs}:${ignoredDigest}`;
}

/** What the state machine has to know of a snapshot in order to choose the trials. */
export async function describeWork(
  store: Store,
  { snapshot, outwardLinks, checks, mayChange, mask }: Request,
): Promise<Work> {
  const baseline = store.baseline.tree;
  const isFree = matcherOf(mayChange);
  const [{ changedHarness, ...mixed }, ignored, differences] = await Promise.all([
    mixTrees(store, { baseline, snapshot, checks, isFree }),
    findIgnoredWork(store, snapshot),
    listDifferences(store, baseline, snapshot),
  ]);
  const relevant = differences.filter(({ change }) => bearsOnTests(change.path));
  const versions = await readVersions(store, relevant);
  const harness = new Set(changedHarness);
  const ofOldHarness = differences.filter(({ change }) => change.status !== 'added' && harness.has(change.path));
  const oldHarness = await readVersions(store, ofOldHarness);
  const rewritten = oldHarness.filter(isRewritten).map(({ path }) => path);
  const installs = countInstalls(store);
  return {
    ...mixed,
    changesOldHarness: ofOldHarness.length > 0,
    rewritten,
    changesOnlyImports: oldHarness.length === harness.size && oldHarness.every(differsOnlyInImports),
    ignoredFiles: [...new Set([...ignored.files.map(({ path }) => path), ...outwardLinks])],
    installs,
    conditions: conditionsOf(snapshot, ignored.digest, installs),
    ...readTestText(versions, isFree, mask),
  };
}
