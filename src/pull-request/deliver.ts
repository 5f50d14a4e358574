// Pushes work, and opens or updates its pull request. All that can refuse is asked before the push.
import { stateFolder } from '../config/folders.js';
import type { PullRequestResult, PullRequestWishes } from '../core/delivery.js';
import { UsageError } from '../core/errors.js';
import type { Secret } from '../core/secret-values.js';
import { oneLine, plural, shellQuote } from '../core/text.js';
import { inertLine } from '../report/inert.js';
import { listSome } from '../report/phrases.js';
import { waitForTurn } from '../runs/claim.js';
import { findCommit } from '../workspace/branches.js';
import { forkOf, isAncestor, listCommits } from '../workspace/commits.js';
import { type GitOptions, gitText } from '../workspace/git.js';
import { markedBody, revise } from './description.js';
import { type GitHub, openGitHub, type Pull } from './gh.js';
import type { OthersCommit } from './others-commits.js';
import { pushBranch, type RemoteBranch, readRemoteBranch } from './push.js';
import { refuseLeaks } from './refuse-leaks.js';
import { fetchRef, fetchTip, findDefaultBranch, type Place } from './remote-git.js';
import { chooseRemotes, type Remotes } from './remotes.js';
import type { Text } from './text.js';

export interface Work extends Text {
  /** The commit on which the work lies. */
  base: string;
  commit: string;
  /** Those that no commit may publish. */
  secrets: Secret[];
  warnings: string[];
}

/** A backlog's branch, or a run. */
export interface Delivery {
  branch: string;
  /** The local branch at which the work began. */
  baseBranch: string | undefined;
  /** Undefined if `baseTip` has the work already. */
  prepare(baseTip: string, target: RemoteBranch): Promise<Work | undefined>;
  /** The next step if others have pushed these. */
  adviseOn(commits: OthersCommit[], work: Work): string;
  /** The next step if a part of the work was merged as other commits. */
  afterSquash: string;
  /** The next step if the agent's work holds a secret. */
  againstSecret: string;
}

interface Base {
  remote: string;
  branch: string;
  tip: string;
  warnings: string[];
}

export async function deliver(delivery: Delivery, wishes: PullRequestWishes, place: Place): Promise<PullRequestResult> {
  const { repository, host } = place;
  const onWait = (): void => host.onProgress?.(`Waiting for another push of ${delivery.branch}`);
  const name = `push ${repository.cwd} ${delivery.branch}`;
  const turn = await waitForTurn(stateFolder(host.env), name, { signal: host.signal, onWait });
  try {
    return await deliverInTurn(delivery, wishes, place);
  } finally {
    turn.release();
  }
}

async function deliverInTurn(delivery: Delivery, wishes: PullRequestWishes, place: Place): Promise<PullRequestResult> {
  const { branch, baseBranch, againstSecret } = delivery;
  const { repository } = place;
  const remotes = await chooseRemotes(repository, { branch, baseBranch, remote: wishes.remote });
  const github = await openGitHub(remotes, branch, place);
  const pulls = 'pulls' in github ? github.pulls : [];
  const open = pulls.find(({ state }) => state === 'OPEN');
  const merged = open ? undefined : pulls.find(({ state }) => state === 'MERGED');
  const base = await findBase(remotes, branch, wishes.base ?? open?.base, place);
  const target = await readRemoteBranch(remotes.head, branch, place);
  const work = await delivery.prepare(base.tip, target);

  const { commit = null, title = '', body = '' } = work ?? {};
  const facts = { remote: remotes.head.name, branch, base: base.branch, commit, title, body };
  const mergedTip = merged && (await findMergedTip(merged, remotes, place));
  const isIn = async (tip: string | undefined): Promise<boolean> =>
    work !== undefined && tip !== undefined && isAncestor(repository, work.commit, tip);
  if (!work || (await isIn(mergedTip)) || (await isIn(base.tip))) {
    return { outcome: 'already_merged', url: merged?.url ?? null, ...facts, warnings: [] };
  }
  if (mergedTip && (await wouldRepeat(repository, mergedTip, work, base))) {
    throw new UsageError(
      `${merged.url} is merged, and a new pull request would repeat its commits. ${delivery.afterSquash}`,
    );
  }
  const warnings = [...work.warnings, ...base.warnings, ...(await weighEarlierCommits(work, base, wishes, place))];
  const secrets = work.secrets.filter(({ name }) => !wishes.notSecret?.includes(name));
  await refuseLeaks(repository, { commit: work.commit, baseTip: base.tip, target, againstSecret }, secrets);
  const adviseOn = (commits: OthersCommit[]): string => delivery.adviseOn(commits, work);
  const push = { commit: work.commit, baseTip: base.tip, runsHook: wishes.hooks !== false, adviseOn };
  warnings.push(...(await pushBranch(target, push, place)));

  if ('why' in github) {
    return { outcome: 'pushed', url: github.pageFor(base.branch), ...facts, warnings: [...warnings, github.why] };
  }
  if (open) {
    warnings.push(...(await update(github, open, { ...work, base: base.branch }, wishes)));
    return { outcome: 'updated', url: open.url, ...facts, warnings };
  }
  if (pulls[0]) warnings.push(`${pulls[0].url} was ${pulls[0].state.toLowerCase()}, so this is a new pull request.`);
  const url = await github.create({ title, body: markedBody(work), base: base.branch }, wishes.draft === true);
  return { outcome: 'opened', url, ...facts, warnings };
}

async function findBase(remotes: Remotes, head: string, named: string | undefined, place: Place): Promise<Base> {
  const { base: remote, baseBranch: begunAt } = remotes;
  const usual = await findDefaultBranch(remote, place);
  if (head === named || head === usual) {
    throw new UsageError(
      `the work is on ${head}, which is the branch that a pull request would go into. Push it with git if you mean to.`,
    );
  }
  for (const branch of named === undefined ? [begunAt, usual] : [named]) {
    const tip = branch === undefined || branch === head ? undefined : await fetchTip(remote, branch, place);
    if (branch === undefined || tip === undefined) continue;
    const isOther = named === undefined && begunAt !== undefined && branch !== begunAt;
    const warnings = isOther ? [`${remote.name} has no branch ${begunAt}, so the base is ${branch}.`] : [];
    return { remote: remote.name, branch, tip, warnings };
  }
  throw new UsageError(
    `${remote.name} has no branch "${oneLine(named ?? begunAt ?? 'HEAD')}" for the pull request to go into. Push it, or name another with --base.`,
  );
}

/** Others may have added to the branch, which is often deleted by the merge. GitHub keeps its tip under another name. */
async function findMergedTip({ commit, number }: Pull, { base }: Remotes, place: Place): Promise<string | undefined> {
  return (await findCommit(place.repository, commit)) ?? fetchRef(base, `refs/pull/${number}/head`, place);
}

/** After a squash or a rebase, the base has the merged changes without their commits. */
async function wouldRepeat(repository: GitOptions, mergedTip: string, work: Work, base: Base): Promise<boolean> {
  const shared = await forkOf(repository, mergedTip, work.commit);
  if (shared === undefined || (await isAncestor(repository, shared, work.base))) return false;
  return !(await isAncestor(repository, shared, base.tip));
}

/**
 * The commits below the work, and those that a merge brought into it, become part of the pull request if the base lacks
 * them. The user may not mean to publish them.
 */
async function weighEarlierCommits(
  work: Work,
  base: Base,
  { withUnpushed }: PullRequestWishes,
  { repository }: Place,
): Promise<string[]> {
  const own = new Set((await listCommits(repository, work.base, work.commit)).map(({ commit }) => commit));
  async function list(...more: string[]): Promise<string[]> {
    const args = ['rev-list', '--no-commit-header', '--format=%H %h %s', work.commit, '--not', base.tip, ...more, '--'];
    const lines = (await gitText(args, repository)).matchAll(/^(\w+) (.*)$/gm);
    return [...lines].flatMap(([, commit = '', label = '']) => (own.has(commit) ? [] : label));
  }
  const earlier = await list();
  if (earlier.length === 0) return [];
  const unpushed = withUnpushed ? [] : await list('--remotes', '--glob=refs/chaperone/pushed');
  if (unpushed.length === 0) {
    return [`The pull request also holds ${plural(earlier.length, 'earlier commit')} that ${base.branch} lacks.`];
  }
  const lines = listSome(unpushed, 10, (line) => inertLine(line)).join('\n  ');
  throw new UsageError(
    `the work lies on ${plural(unpushed.length, 'commit')} that you have not pushed, so nothing was pushed:\n  ${lines}\nPush your own branch first, as with \`git push ${shellQuote(base.remote)}\`, or add --with-unpushed to publish all in this pull request.`,
  );
}

async function update(
  github: GitHub,
  pull: Pull,
  wanted: Text & { base: string },
  { draft }: PullRequestWishes,
): Promise<string[]> {
  const { changes, warnings } = revise(pull, wanted);
  const fields = { ...changes, ...(wanted.base !== pull.base && { base: wanted.base }) };
  if (Object.keys(fields).length > 0) await github.edit(pull, fields);
  if (draft && !pull.isDraft) await github.makeDraft(pull);
  return warnings;
}
