import { existsSync } from 'node:fs';
import { furnishFor, withChecker } from '../checker/outside-run.js';
import type { CheckHost } from '../checker/terms.js';
import type { WorkingCopy } from '../copies/record.js';
import { UsageError } from '../core/errors.js';
import { isRefusalOfHook } from '../core/hook-refusal.js';
import { PLAN_FILE } from '../core/layout.js';
import type { CheckResult } from '../core/result.js';
import { keepEnd } from '../core/text.js';
import { listRuns } from '../journal/overview.js';
import { listSome } from '../report/phrases.js';
import { paragraphs } from '../run/prompts.js';
import type { ResumedRun } from '../run/request.js';
import { claim, workspaceClaims } from '../runs/claim.js';
import { handedBackStore, readHandedBack, writeHandedBack } from '../runs/handed-back.js';
import { openRepository } from '../workspace/branches.js';
import { saveBeforeMerge } from '../workspace/checkout.js';
import { type GitOptions, git, gitText } from '../workspace/git.js';
import { refuseIfLocked } from '../workspace/git-locks.js';
import { changeFiles } from '../workspace/place-files.js';
import { takeBaseline } from '../workspace/store/baseline.js';
import { readRecord, writeRecord } from '../workspace/store/store.js';
import { withIndexOf } from '../workspace/trees.js';
import { createWorktree } from '../workspace/worktree.js';
import type { EndedRun } from './ended-run.js';
import { checkTermsOf } from './ended-run.js';
import { combine } from './land.js';
import { findLaterWork } from './later-work.js';
import { commitOfRun, worktreeOf } from './work.js';

export interface HandBack {
  /** The commit on which the work did not land. */
  tip: string;
  /** The checks that failed on the merged tree, if it came to that. */
  failures?: CheckResult[];
  /** The work as a commit, where that is no longer the run's own, as after a backlog's rebuild. */
  work?: string;
  /** What has changed on the branch since the work began, one line each. */
  others?: string[];
  /** A worktree that is gone is made again at the same path, since that is where the agent finds its conversation. */
  makesWorktree?: boolean;
}

/**
 * Moves a run's worktree onto `tip`, with its work laid over that and conflicts marked in the files. Gives the request
 * that resumes the run there: the new run's changes are measured from `tip`. The run's own snapshots stay as they are,
 * so after a crash this can be done again.
 */
export async function handBack(run: EndedRun, request: HandBack, host: CheckHost): Promise<ResumedRun> {
  const { tip, work, makesWorktree } = request;
  const { folder } = run;
  const { workspace, project } = run.view.started;
  const { path, branch } = worktreeOf(run);
  if (!existsSync(path) && !makesWorktree) throw new UsageError(`the worktree of run ${folder.id} is gone: ${path}`);
  const lock = claim(workspaceClaims(folder.state, workspace), folder.id);
  if ('heldBy' in lock) throw new UsageError(`run ${lock.heldBy} is live in ${workspace}. Wait for it to end.`);
  try {
    const startedAt = Date.now();
    if (!existsSync(path)) {
      writeHandedBack(folder, 'moving');
      await createWorktree({ project, path, branch, base: tip, signal: host.signal });
    }
    await refuseLaterWork(run);
    const worktree = await openRepository(path, host.env);
    await refuseIfLocked(worktree, ['index', 'HEAD', `refs/heads/${branch}`]);
    const merged = await combine(worktree, tip, work ?? (await commitOfRun(worktree, run, { onto: tip })).commit);
    await saveFiles(worktree);
    writeHandedBack(folder, 'moving');
    const { lent } = await startOverAt(tip, worktree, run, host);
    const baseline = await takeBaseline({
      project: workspace,
      folder: handedBackStore(folder),
      ownBranch: branch,
      ownPaths: Object.keys(lent),
    });
    noteConflicts(handedBackStore(folder), merged.conflicts);
    await changeFiles(worktree, { from: tip, to: merged.tree });
    writeHandedBack(folder, {
      startedAt,
      at: Date.now(),
      baseCommit: tip,
      baseline,
      note: noteOf(merged.conflicts, request),
    });
    return { resume: folder.id, flags: {} };
  } finally {
    lock.release();
  }
}

/** Each run that resumes this one copies the store, and so knows where to look for markers. */
function noteConflicts(store: string, conflicts: string[]): void {
  const record = readRecord(store);
  if (record) writeRecord(store, { ...record, conflicts });
}

async function refuseLaterWork(run: EndedRun): Promise<void> {
  const earlier = readHandedBack(run.folder);
  if (earlier === 'moving') return;
  const { id, state } = run.folder;
  const { workspace } = run.view.started;
  const { files, hasLeftOut } = await findLaterWork(run, earlier?.at);
  if (hasLeftOut || !run.view.closed?.isComplete) {
    throw new UsageError(
      `${workspace} holds work that the snapshot of run ${id} lacks, and --resolve would remove it. Commit and merge that worktree by hand.`,
    );
  }
  if (files.length === 0) return;
  const latest = listRuns(state).find(({ overview }) => overview.workspace === workspace)?.folder.id ?? id;
  throw new UsageError(
    `the worktree has changed since run ${id} ended: ${listSome(files, 5, String).join(', ')}. Have that checked with \`chaperone resume ${latest}\`, and merge the new run.`,
  );
}

/** After a crash, an edit by hand cannot be told from a file that was half moved. So all files are saved first. */
async function saveFiles(worktree: GitOptions): Promise<void> {
  const tree = await withIndexOf(worktree, 'HEAD', async (indexed) => {
    await git(['-c', 'core.safecrlf=false', 'add', '--all'], indexed);
    return gitText(['write-tree'], indexed);
  });
  await saveBeforeMerge(worktree, tree, 'chaperone merge --resolve');
}

/** Leaves the worktree as a new run at `tip` would find it. Ignored files stay. */
async function startOverAt(tip: string, worktree: GitOptions, run: EndedRun, host: CheckHost): Promise<WorkingCopy> {
  const { workspace, project, task } = run.view.started;
  const terms = checkTermsOf(run, host.env);
  await git(['checkout', '--quiet', '--force', '-B', worktreeOf(run).branch, tip], worktree);
  await git(['clean', '--quiet', '--force', '-d', `--exclude=/${terms.prefix}${PLAN_FILE}`], {
    ...worktree,
    cwd: workspace,
  });
  const checkout = await openRepository(project, host.env);
  const { copy } = await furnishFor(terms, { checkout, root: worktree.cwd, task }, host);
  // The run that resumes installs what the merged files ask for.
  if (terms.settings.setup === undefined) return copy;
  const site = { owner: run.folder, workspace, worktree: copy };
  const setup = await withChecker(terms, site, host, (checker) => checker.setUp());
  if (setup && setup.status !== 'passed') {
    host.onProgress?.(`The setup command failed on the branch's newest commit: ${setup.command}`);
  }
  return copy;
}

function noteOf(conflicts: string[], { failures = [], others = [] }: HandBack): string {
  const moved =
    'Chaperone has put this folder on the commit that your work is to follow, and laid your changes over it, uncommitted. Read a file again before you edit it.';
  if (conflicts.length + failures.length === 0) return moved;
  if (conflicts.length === 0 && failures.every(isRefusalOfHook)) {
    const refusals = failures.map(({ command, outputTail }) => `The ${command} says:\n${keepEnd(outputTail, 4000)}`);
    return paragraphs(
      `A hook of the project refuses to commit your work. ${moved}`,
      ...refusals,
      'Mend what it names.',
    );
  }
  return paragraphs(
    `Your work could not be merged. ${moved}`,
    others.length > 0 &&
      `The branch has changed since your work began:\n${others.map((line) => `- ${line}`).join('\n')}`,
    conflicts.length > 0 &&
      `These files conflict. Between <<<<<<< and ======= stands the branch's version, and from there to >>>>>>> yours. A file without markers is binary, or one side has removed or moved it.\n${listSome(conflicts, 100, (path) => `- ${path}`).join('\n')}`,
    ...failures.map(
      ({ command, outputTail }) => `\`${command}\` fails on the merged tree:\n${keepEnd(outputTail, 4000)}`,
    ),
    "Make your task and the branch's changes work together. Keep what both sides meant, and leave no conflict marker.",
  );
}
