// `chaperone pr`: a run that passed becomes one commit on a remote branch. No local branch or file changes.
import { checkCommit } from '../checker/check-commit.js';
import type { CheckHost } from '../checker/terms.js';
import type { PullRequestResult, PullRequestWishes } from '../core/delivery.js';
import { UsageError } from '../core/errors.js';
import { backlogOfRun } from '../core/fold-result.js';
import type { CheckResult } from '../core/result.js';
import { checkTermsOf, type EndedRun, earlierRuns, refuseListRun, warnIfIncomplete } from '../landing/ended-run.js';
import { commitHooks } from '../landing/hooks.js';
import { landOnCommit, type WorkCommit } from '../landing/land.js';
import { describeSetback } from '../landing/merge-text.js';
import { findMerged } from '../landing/message.js';
import { refuseInsideRun } from '../landing/only-a-person.js';
import { checkoutFor } from '../landing/project-checkout.js';
import { refuseSecrets } from '../landing/refuse-secrets.js';
import { commitOfRun } from '../landing/work.js';
import { gatherSecretsOf } from '../runs/secrets.js';
import { currentBranch } from '../workspace/branches.js';
import { readCommit } from '../workspace/commits.js';
import type { GitOptions } from '../workspace/git.js';
import { treeOf } from '../workspace/trees.js';
import { type Delivery, deliver, type Work } from './deliver.js';
import { commitOfRunInPlace } from './in-place.js';
import type { RemoteBranch } from './push.js';
import type { Place } from './remote-git.js';
import { describeRun } from './run-text.js';
import { hiddenTrailers, joinParts, openWriter } from './text.js';

export async function openRunPullRequest(
  run: EndedRun,
  options: PullRequestWishes & { folder: string },
  host: CheckHost,
): Promise<PullRequestResult> {
  refuseInsideRun('pr', host.env);
  refuseListRun(run);
  refuseUndeliverable(run);
  await refuseSecrets(run, host.env);
  const { runId, worktree } = run.result;
  const repository = await checkoutFor(run, options.folder, host.env);
  const place = { repository, host };
  // A follow-up goes to the pull request of the run that it resumes.
  const branch = worktree?.branch ?? `chaperone/${earlierRuns(run).at(-1)?.folder.id ?? runId}`;

  async function prepare(baseTip: string, target: RemoteBranch): Promise<Work | undefined> {
    if ((await findMerged(repository, baseTip)).has(runId)) return undefined;
    const work = worktree ? await workInWorktree(repository, run, baseTip) : await commitOfRunInPlace(repository, run);
    const made = await makeCommit(run, work, { branch, hooks: options.hooks }, place);
    if (made === undefined) return undefined;
    const commit = (await findSame(repository, made, [target.pushed, target.tip])) ?? made;
    const { mask, certain } = await gatherSecretsOf(run.folder, run.view, host.env);
    const write = openWriter(repository.cwd, mask, host.env);
    const [subject = ''] = (await readCommit(repository, commit)).message.split('\n', 1);
    const body = joinParts([describeRun(run, write), await hiddenTrailers(repository, `${work.base}..${commit}`)]);
    const kept = worktree ? [] : [`Your checkout still has the changes. \`chaperone undo ${runId}\` takes them out.`];
    return {
      base: work.base,
      commit,
      title: write.title(subject),
      body,
      secrets: certain(),
      warnings: [...warnIfIncomplete(run), ...kept],
    };
  }
  const delivery: Delivery = {
    branch,
    baseBranch: await currentBranch(repository),
    prepare,
    adviseOn: (_commits, { commit }) =>
      `The run's work is the commit ${commit.slice(0, 12)}. Combine the two with git, and push the result.`,
    againstSecret: `To have the agent do that, use \`chaperone resume ${runId} -m TEXT\`.`,
    afterSquash: 'Pull the base branch, and start a new run.',
  };
  return deliver(delivery, options, place);
}

function refuseUndeliverable({ result, view }: EndedRun): void {
  const { runId, verdict, reason, changes, nextStep } = result;
  const backlogId = backlogOfRun(view);
  if (backlogId !== undefined) {
    throw new UsageError(
      `run ${runId} is a task of a backlog, and may need its other tasks. Run \`chaperone backlog pr --backlog ${backlogId}\`.`,
    );
  }
  if (verdict !== 'PASS') {
    throw new UsageError(`run ${runId} did not pass: ${verdict} (${reason}). Next step: ${nextStep}`);
  }
  if (changes.files.length === 0) throw new UsageError(`run ${runId} changed nothing, so there is nothing to push`);
}

/** A follow-up to work that is merged, or work whose base is gone, has a made-up parent. It goes onto the remote's base. */
async function workInWorktree(
  repository: GitOptions,
  run: EndedRun,
  baseTip: string,
): Promise<WorkCommit & { base: string }> {
  const work = await commitOfRun(repository, run, { onto: baseTip });
  const [parent = baseTip] = (await readCommit(repository, work.commit)).parents;
  return { ...work, base: parent === run.result.worktree?.baseCommit ? parent : baseTip };
}

/** Undefined if its base has the change already. The checks run again unless the run saw them pass on this very tree. */
async function makeCommit(
  run: EndedRun,
  work: WorkCommit & { base: string },
  { branch, hooks: wantsHooks }: { branch: string; hooks: boolean | undefined },
  { repository, host }: Place,
): Promise<string | undefined> {
  const terms = checkTermsOf(run, host.env);
  const works = [{ ...work, terms }];
  const hooks = wantsHooks === false ? undefined : commitHooks({ repository, base: work.base, branch, works }, host);
  const check = (commit: string): Promise<CheckResult[]> =>
    checkCommit({ repository, commit, terms }, host, run.folder.hiddenLog);
  const landed = await landOnCommit(work.base, { repository, works, check, hooks });
  if (landed.outcome === 'landed') return landed.commits[0] ?? undefined;

  const { runId, worktree } = run.result;
  const [cause, lines] =
    landed.outcome === 'conflict'
      ? [`conflicts with the commit ${work.base.slice(0, 12)}`, describeSetback(landed.files, [])]
      : ['does not pass as a commit', describeSetback([], landed.failures)];
  const cure = worktree
    ? `Have its agent mend that with \`chaperone resume ${runId} -m TEXT\`.`
    : `If it needs your uncommitted work, commit both with git. Else have its agent mend that with \`chaperone resume ${runId} -m TEXT\`.`;
  throw new UsageError(`the work of run ${runId} ${cause}, so nothing was pushed:\n${lines.join('\n')}\n${cure}`);
}

/** A commit that is made anew has another date. The one that was pushed stays if nothing else differs. */
async function findSame(
  repository: GitOptions,
  commit: string,
  candidates: (string | undefined)[],
): Promise<string | undefined> {
  async function contentOf(each: string): Promise<string> {
    const { parents, message } = await readCommit(repository, each);
    return JSON.stringify([await treeOf(repository, each), parents, message.match(/^Chaperone-.*/gm)]);
  }
  const wanted = await contentOf(commit);
  for (const candidate of candidates) if (candidate && (await contentOf(candidate)) === wanted) return candidate;
  return undefined;
}
