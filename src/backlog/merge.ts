// The merge queue's work in git. It is `land`, the code of `chaperone merge`.

import { rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkCommit } from '../checker/check-commit.js';
import type { CheckHost, CheckTerms } from '../checker/terms.js';
import { keyOfTerms } from '../checker/terms.js';
import { SECOND } from '../core/duration.js';
import type { CheckResult } from '../core/result.js';
import { keepEnd } from '../core/text.js';
import { runFolder } from '../journal/folders.js';
import { readView } from '../journal/read.js';
import type { WorkCommit } from '../landing/land.js';
import { land } from '../landing/land.js';
import { findMerged } from '../landing/message.js';
import { bestEffortAsync } from '../system/best-effort.js';
import { type GitOptions, gitText } from '../workspace/git.js';
import type { BacklogStarted } from './schedule/events.js';
import type { BacklogState } from './schedule/state.js';
import type { MergedWork, Observation } from './schedule/step.js';

const TRIES = 4;
/** Git holds the lock of a branch for milliseconds. */
const STALE_LOCK = 3 * SECOND;

export interface Work extends WorkCommit {
  task: string;
  runId: string;
  terms: CheckTerms;
}

type Target = Pick<BacklogStarted, 'branch' | 'baseCommit'> & { repository: GitOptions };

/** Lands all the works or none. Git may be killed or find a lock, so this rejects only after several tries. */
export async function mergeWorks(target: Target, works: Work[], host: CheckHost): Promise<Observation> {
  for (let tried = 1; ; tried++) {
    try {
      return await mergeOnce(target, works, host);
    } catch (error) {
      if (tried === TRIES || host.signal?.aborted) throw error;
      await sleep(tried * SECOND, undefined, { signal: host.signal });
      await bestEffortAsync(removeStaleLock(target));
    }
  }
}

async function mergeOnce(target: Target, works: Work[], host: CheckHost): Promise<Observation> {
  const { repository, branch } = target;
  // A try that seemed to fail may have moved the branch all the same.
  const before = await mergedRuns(target);
  const fresh = works.filter(({ runId }) => !before.has(runId));
  const check = (commit: string): Promise<CheckResult[]> => checkAll(repository, commit, works, host);
  const landed = await land({ repository, branch, works: fresh, check });
  if (landed.outcome === 'checks_failed') {
    const failures = landed.failures.map((failure) => ({ ...failure, outputTail: keepEnd(failure.outputTail, 4000) }));
    return { type: 'not_landed', setback: { conflicts: [], failures } };
  }
  if (landed.outcome !== 'landed')
    return { type: 'not_landed', setback: { conflicts: landed.files.slice(0, 100), failures: [] } };
  const known = landed.commits.includes(null) ? await mergedRuns(target) : before;
  const commitOf = (work: Work): string | null => landed.commits[fresh.indexOf(work)] ?? known.get(work.runId) ?? null;
  return {
    type: 'landed',
    works: works.map((work) => ({ task: work.task, runId: work.runId, commit: commitOf(work) })),
  };
}

/** The tasks of a batch may have checks of their own. Each different set runs once. */
async function checkAll(
  repository: GitOptions,
  commit: string,
  works: Work[],
  host: CheckHost,
): Promise<CheckResult[]> {
  for (const terms of new Map(works.map(({ terms }) => [keyOfTerms(terms), terms])).values()) {
    const failures = await checkCommit({ repository, commit, terms }, host);
    if (failures.length > 0) return failures;
  }
  return [];
}

/** The commits that the backlog has added to its branch. */
export function rangeOf({ branch, baseCommit }: Omit<Target, 'repository'>): string {
  return `${baseCommit}..refs/heads/${branch}`;
}

function mergedRuns(target: Target): Promise<Map<string, string>> {
  return findMerged(target.repository, rangeOf(target));
}

/** What is on the branch and not in the journal: merged just before a crash, or by a person who resumed a task's run. */
export async function findUnrecorded(
  target: Target,
  { tasks }: BacklogState,
  stateFolder: string,
): Promise<MergedWork[]> {
  const entries = tasks.flat();
  const taskOfRun = new Map(entries.flatMap(({ task, runs }) => runs.map(({ runId }) => [runId, task.id])));
  const recorded = new Set(entries.flatMap(({ task, merged }) => (merged ? task.id : [])));
  function ownerOf(runId: string | null | undefined): string | undefined {
    if (!runId) return undefined;
    return taskOfRun.get(runId) ?? ownerOf(readView(runFolder(stateFolder, runId))?.started.resumedFrom);
  }
  return [...(await mergedRuns(target))].flatMap(([runId, commit]) => {
    const task = ownerOf(runId);
    return task === undefined || recorded.has(task) ? [] : [{ task, runId, commit }];
  });
}

/** A git that is killed while it moves the branch leaves its lock. Only the backlog's own branch is freed. */
async function removeStaleLock({ repository, branch }: Target): Promise<void> {
  const lock = resolve(
    repository.cwd,
    await gitText(['rev-parse', '--git-path', `refs/heads/${branch}.lock`], repository),
  );
  if (Date.now() - statSync(lock).mtimeMs > STALE_LOCK) rmSync(lock);
}
