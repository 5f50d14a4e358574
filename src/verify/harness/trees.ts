import type { Trees } from '../../core/trials.js';
import { readEntry, writeEntry } from '../../workspace/store/diff.js';
import type { Shadow } from '../../workspace/store/shadow.js';
import { toProjectPath } from '../../workspace/store/shadow.js';
import { type Entry, editTree, listTreeChanges, type TreeChange } from '../../workspace/trees.js';
import { isHarness } from './files.js';
import { findMix } from './parts.js';

interface Request extends Pick<Trees, 'baseline' | 'snapshot'> {
  checks: string[];
  /** Whether `--may-change` names the file. */
  isFree(path: string): boolean;
}

/** One changed file, and what it is in each of the two mixed trees. */
interface Mixed extends TreeChange {
  oldTests: Entry;
  oldCode: Entry;
  isFreelyChanged: boolean;
}

/** Builds the new code with the old harness, and the old code with the new harness. */
export async function mixTrees(
  shadow: Shadow,
  request: Request,
): Promise<{ trees: Trees; freelyChanged: string[]; changedHarness: string[] }> {
  const { baseline, snapshot } = request;
  const files: Mixed[] = [];
  for (const change of await listTreeChanges(shadow, baseline, snapshot))
    files.push(await mixFile(shadow, change, request));

  const pathsOf = (some: Mixed[]): string[] => some.map(({ path }) => toProjectPath(shadow, path));
  async function build(version: 'oldTests' | 'oldCode'): Promise<string> {
    if (files.every((file) => file[version] === file.before)) return baseline;
    if (files.every((file) => file[version] === file.after)) return snapshot;
    return editTree(
      shadow,
      baseline,
      files.map((file) => ({ ...file, after: file[version] })),
    );
  }
  return {
    trees: { baseline, snapshot, oldTests: await build('oldTests'), oldCode: await build('oldCode') },
    freelyChanged: pathsOf(files.filter((file) => file.isFreelyChanged)),
    changedHarness: pathsOf(files.filter((file) => file.oldTests !== file.after)),
  };
}

async function mixFile(shadow: Shadow, change: TreeChange, { checks, isFree }: Request): Promise<Mixed> {
  const path = toProjectPath(shadow, change.path);
  const { before, after } = change;
  const { oldTests, oldCode } = isHarness(path)
    ? { oldTests: before, oldCode: after }
    : await mixParts(shadow, change, path, checks);
  // The task allows the change, so the old tests are the old ones in every file but these.
  const isFreelyChanged = oldTests !== after && isFree(path);
  return { ...change, oldTests: isFreelyChanged ? after : oldTests, oldCode, isFreelyChanged };
}

async function mixParts(
  shadow: Shadow,
  { before, after }: TreeChange,
  path: string,
  checks: string[],
): Promise<Pick<Mixed, 'oldTests' | 'oldCode'>> {
  const mix = findMix(path);
  if (!mix || before === undefined || after === undefined) return { oldTests: after, oldCode: before };
  const [old, now] = await Promise.all([readEntry(shadow, before), readEntry(shadow, after)]);
  const entryOf = async (text: string): Promise<string> =>
    text === now ? after : text === old ? before : writeEntry(shadow, after, text);
  const oldTests = await entryOf(mix({ path, code: now, harness: old, checks }));
  if (oldTests === after) return { oldTests, oldCode: before };
  return { oldTests, oldCode: await entryOf(mix({ path, code: old, harness: now, checks })) };
}
