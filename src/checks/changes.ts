import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf } from '../core/errors.js';
import type { Changes } from '../core/result.js';
import { oneLine } from '../core/text.js';
import { listDifferences, readVersions } from './differences.js';
import { tryGit } from './git.js';
import { copyIndex, createShadow, findRepository, pinObjects, shadowFolder } from './shadow.js';
import { openIndex, pathspecOf, refreshIndex, shadowGit, type View } from './snapshot.js';
import { describeWeakening, mayWeakenTests } from './weakened.js';

/** The project as a run found it, or why that is not known. Plain JSON; the content lies in the store. */
export type Baseline = Start | { error: string };

interface Start {
  root: string;
  prefix: string;
  tree: string;
  head: string | null;
  takenAt: string;
}

interface Place {
  project: string;
  /** A private folder that lasts as long as the baseline is needed. */
  store: string;
}

export interface CollectedChanges {
  changes: Changes;
  /** Git is missing or failed: `changes` is empty, which does not mean that nothing changed. */
  unknown: boolean;
  weakenedTests: string[];
  warnings: string[];
}

export async function takeBaseline({ project, store }: Place): Promise<Baseline> {
  try {
    const takenAt = new Date().toISOString();
    const [repository, head = null] = await Promise.all([
      findRepository(project),
      tryGit(['rev-parse', '--verify', '-q', 'HEAD'], { cwd: project }),
    ]);
    createShadow(store, repository);
    const { root = project, prefix = '', objectFormat } = repository ?? {};
    const nullId = '0'.repeat(objectFormat === 'sha256' ? 64 : 40);
    const view = { root, prefix, store, nullId, index: join(shadowFolder(store), 'index') };
    if (repository !== undefined) await Promise.all([openIndex(view), (async () => pinObjects(store, repository))()]);
    await refreshIndex(view);
    const tree = (await shadowGit(view, ['write-tree', '--missing-ok'])).toString().trim();
    return { root, prefix, tree, head, takenAt };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** Also writes `changes.patch` in the store; it is empty when the changes are unknown. Never rejects. */
export async function collectChanges(
  options: Place & { baseline: Baseline; checks?: string[] },
): Promise<CollectedChanges> {
  const { project, store, baseline, checks = [] } = options;
  const patch = resolve(store, 'changes.patch');
  // An index of its own, so that neither a second caller nor the lock of a killed one is in the way.
  const index = join(shadowFolder(store), `index-${randomUUID()}`);
  try {
    mkdirSync(store, { recursive: true, mode: 0o700 });
    writeFileSync(patch, '');
    if ('error' in baseline) return unknownChanges(baseline.error);
    const first = join(shadowFolder(store), 'index');
    if (existsSync(first)) copyIndex(first, index);
    const view = { ...baseline, store, index, nullId: '0'.repeat(baseline.tree.length) };
    const [unreadable, commits] = await Promise.all([refreshIndex(view), listCommits(project, baseline)]);
    const [differences] = await Promise.all([listDifferences(view, baseline.tree), writePatch(view, baseline, patch)]);
    const suspects = differences.filter(({ change }) => mayWeakenTests(change.path));
    const files = differences.map(({ change }) => change);
    const sum = (key: 'insertions' | 'deletions'): number => files.reduce((total, file) => total + file[key], 0);
    return {
      changes: { files, insertions: sum('insertions'), deletions: sum('deletions'), commits },
      unknown: false,
      weakenedTests: describeWeakening(await readVersions(view, suspects), checks),
      warnings: unreadable.length > 0 ? [`The diff lacks unreadable files: ${oneLine(unreadable.join(', '))}.`] : [],
    };
  } catch (error) {
    return unknownChanges(messageOf(error));
  } finally {
    if (existsSync(index)) rmSync(index, { force: true });
  }
}

function unknownChanges(cause: string): CollectedChanges {
  const changes = { files: [], insertions: 0, deletions: 0, commits: [] };
  return { changes, unknown: true, weakenedTests: [], warnings: [`The changes are unknown: ${cause}.`] };
}

async function writePatch(view: View, { tree }: Start, patch: string): Promise<void> {
  const draft = `${view.index}.patch`;
  await shadowGit(view, ['diff-index', '--cached', '--binary', '-M', `--output=${draft}`, tree, ...pathspecOf(view)]);
  renameSync(draft, patch);
}

/** Oldest first. The date keeps out the history of a branch that the agent merely switched to. */
async function listCommits(project: string, { head, takenAt }: Start): Promise<Changes['commits']> {
  const since = `--max-age=${Math.floor(Date.parse(takenAt) / 1000)}`;
  const range = ['HEAD', ...(head === null ? [] : [`^${head}`]), '--'];
  const args = ['rev-list', '--ignore-missing', '--reverse', '--format=oneline', '--encoding=UTF-8', since, ...range];
  const lines = (await tryGit(args, { cwd: project })) ?? '';
  return [...lines.matchAll(/^(\w+) (.*)$/gm)].map(([, id = '', subject = '']) => ({ id, subject: oneLine(subject) }));
}
