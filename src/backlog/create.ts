// Where a backlog begins. A mistake is a `UsageError`, and nothing has been written by then.

import { mkdirSync, rmSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { stateFolder } from '../config/folders.js';
import { readManifest } from '../config/package.js';
import { messageOf, UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { Secret } from '../core/secret-values.js';
import type { SettingsInput } from '../core/settings.js';
import { createStateFolder, newRunId } from '../journal/folders.js';
import { refuseInsideRun } from '../landing/only-a-person.js';
import { describeMove, flagsForProject, inFolderOfChecks } from '../run/inputs/project.js';
import type { ResolvedTerms } from '../run/inputs/resolved-terms.js';
import { ownIdentity } from '../runs/claim.js';
import { addQuoted } from '../secrets/quoted.js';
import { checkoutOf, openRepository } from '../workspace/branches.js';
import { fieldsOf, type GitOptions, git } from '../workspace/git.js';
import { listSettings, refuseUnfitAgents, refuseUnkeptBudget } from './agents.js';
import { makeBranch } from './branch.js';
import { briefingOf } from './briefing.js';
import { hashFiles } from './changed-files.js';
import { appendEvents, beginJournal } from './journal.js';
import { DEFAULT_LIMITS, type LimitsInput, withLimits } from './limits.js';
import { isPartOfList, type ListFile } from './lists/file.js';
import { type ListOptions, readList } from './lists/read.js';
import { warnOfSkipped } from './lists/skips.js';
import { planNight } from './night/plan.js';
import { holdEarlier } from './night/succession.js';
import { BACKLOG_FORMAT, type BacklogStarted, type Stamped } from './schedule/events.js';
import { foldEvent, startState } from './schedule/fold.js';
import { taskOf } from './schedule/state.js';
import { gatherListSecrets, refuseSecretCommands, refuseSecretIds, withMaskedMistakes } from './secrets.js';
import { type BacklogFolder, backlogFolder } from './store.js';
import { chooseFleet, type FleetInput } from './temporal/fleet.js';
import { warnOfMaskedTasks } from './temporal/masking.js';
import { refuseUnready, warnOfIgnored } from './temporal/ready.js';
import { jobsByDefault, type OpenedBacklog, readFiles, settleTerms } from './terms.js';

export interface NewBacklog extends LimitsInput, ListOptions, FleetInput {
  /** The project's real path. */
  project: string;
  /** The subfolder of the project in which it was asked for. */
  startedIn?: string;
  list: ListFile;
  into?: string;
  /** Forgets what earlier backlogs did of this list. */
  again?: boolean;
  /** False starts the tasks without it. */
  rehearsal?: boolean;
  flags: SettingsInput;
  config?: string;
  configRef?: string;
  /** Given, no settings file is read. */
  terms?: ResolvedTerms;
}

/** Makes the branch and the journal. `coordinate` does the work. */
export async function createBacklog(asked: NewBacklog, env: Environment): Promise<OpenedBacklog> {
  refuseInsideRun('backlog run', env);
  return withMaskedMistakes(asked, env, () => create(asked, env));
}

async function create(asked: NewBacklog, env: Environment): Promise<OpenedBacklog> {
  const { list, config, configRef } = asked;
  const limits = withLimits(DEFAULT_LIMITS, asked);
  const { introduction, tasks: listed, skipped, warnings } = readList(list, asked);
  const request = asked.terms ? asked : inFolderOfChecks(asked, env);
  const { project } = request;
  const repository = await openRepository(project, env);
  const files = request.terms ?? readFiles(request, env);
  const own = listed.map((task) =>
    task.settings ? { ...task, settings: flagsForProject(task.settings, request, env) } : task,
  );
  const plan = await planNight(repository, { ...request, list: list.name, tasks: own, base: files.settings.base }, env);
  const { tasks, inheritance } = plan;
  const {
    terms,
    common,
    flags,
    given,
    warnings: aboutTerms,
  } = await settleTerms({ ...request, terms: files }, tasks, env);
  const folder = backlogFolder(stateFolder(env), newRunId());
  const branch = plan.branch ?? `chaperone/backlog-${folder.id}`;
  const fleet = chooseFleet(request, env);
  const settings = listSettings({ project, flags, terms }, tasks, env);
  refuseUnkeptBudget(limits, settings);
  if (fleet) {
    await refuseUnready(fleet, project, env);
    warnings.unshift(...warnOfIgnored(request.flags, tasks));
  } else {
    await refuseUnfitAgents(settings, project, env);
  }
  const secrets = await gatherListSecrets({ ...request, terms: common }, env);
  const { mask } = secrets;
  refuseSecretCommands(given, tasks, secrets);
  refuseSecretIds(listed, secrets);
  const listPath = resolve(project, request.startedIn ?? '', list.name);
  const started: Stamped<BacklogStarted> = {
    type: 'started',
    at: Date.now(),
    format: BACKLOG_FORMAT,
    version: readManifest().version,
    backlogId: folder.id,
    project,
    startedIn: request.startedIn,
    list: list.name,
    listId: plan.listId,
    branch,
    baseCommit: plan.base,
    baseBranch: plan.baseBranch,
    isBorrowed: plan.isBorrowed,
    limits: { ...limits, jobs: request.jobs ?? jobsByDefault({ flags, tasks, fleet }) },
    fleet,
    config,
    configRef,
    ...briefingOf(request, introduction),
    tasks: tasks.map((task) => ({ ...task, title: mask(task.title) })),
    flags,
    given: { flags: given, jobs: request.jobs, rehearsal: request.rehearsal },
    aboutTerms: aboutTerms.map(mask),
    pinned: hashFiles(terms),
    reports: request.flags.artifacts && resolve(project, request.flags.artifacts),
    settingsFiles: common.settingsFiles,
    warnings: [
      ...describeMove(request),
      ...(fleet ? warnOfMaskedTasks({ introduction, tasks }, mask) : []),
      ...plan.warnings,
      ...warnOfSkipped(skipped),
      ...warnings,
      ...(await warnOfUncommitted(repository, relative(repository.cwd, listPath))),
    ]
      .slice(0, 50)
      .map(mask),
    coordinator: ownIdentity(),
  };
  const inherited = inheritance ? [{ ...inheritance, at: started.at }] : [];
  const state = inherited.reduce(foldEvent, startState(started));
  // A worker has no run that was finished on this machine.
  const adopted = (fleet ? [] : plan.finishedByHand)
    .filter(({ task }) => taskOf(state, task).phase === 'waiting')
    .map((run) => ({ type: 'adopted' as const, at: started.at, ...run, isInherited: true }));
  if (state.ready !== null) await refuseCheckedOut(repository, branch);
  const lock = plan.earlier && holdEarlier(plan.earlier);
  try {
    const quoted = secrets.quotedIn(JSON.stringify([started.introduction, tasks, inheritance]));
    await begin(folder, [started, ...inherited, ...adopted], quoted, plan.isNewBranch ? repository : undefined);
    // The new journal names its predecessor, so a crash before this line loses only a remark in the earlier one's report.
    if (plan.earlier) appendEvents(plan.earlier.folder, [{ type: 'continued', by: folder.id, at: started.at }]);
  } finally {
    lock?.release();
  }
  return { ...folder, terms };
}

/** Makes the branch too, if it is given the repository. */
async function begin(
  folder: BacklogFolder,
  events: [Stamped<BacklogStarted>, ...Stamped[]],
  quoted: Secret[],
  repository: GitOptions | undefined,
): Promise<void> {
  const [{ branch, baseCommit }] = events;
  try {
    createStateFolder(folder.state);
    mkdirSync(folder.dir, { recursive: true, mode: 0o700 });
    addQuoted(folder.quoted, quoted);
    if (repository) await makeBranch(repository, branch, baseCommit);
    beginJournal(folder, events);
  } catch (error) {
    rmSync(folder.dir, { recursive: true, force: true });
    throw new UsageError(`cannot start the backlog on ${branch}: ${messageOf(error)}`, { cause: error });
  }
}

export async function refuseCheckedOut(repository: GitOptions, branch: string): Promise<void> {
  const checkout = await checkoutOf(repository, branch);
  if (checkout === undefined) return;
  throw new UsageError(
    `${branch} is checked out in ${checkout}, and a backlog never writes to a checkout. Switch to another branch there, or name another with --into.`,
  );
}

async function warnOfUncommitted(repository: GitOptions, list: string): Promise<string[]> {
  // Without the flag, `git status` refreshes the user's index.
  const args = ['--no-optional-locks', 'status', '--porcelain', '-z', '--untracked-files=no', '--no-renames'];
  const changed = fieldsOf(await git(args, repository)).filter(
    (entry) => !isPartOfList(entry.slice('XY '.length), list),
  );
  return changed.length === 0
    ? []
    : ['The checkout has uncommitted changes. The tasks start from a commit, and do not see them.'];
}
