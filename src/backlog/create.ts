// Where a backlog begins. A mistake is a `UsageError`, and nothing has been written by then.
import { mkdirSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { stateFolder } from '../config/folders.js';
import { readManifest } from '../config/package.js';
import { messageOf, UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { SettingsInput } from '../core/settings.js';
import { oneLine } from '../core/text.js';
import { createStateFolder, newRunId } from '../journal/folders.js';
import { refuseInsideRun } from '../landing/only-a-person.js';
import { describeMove, describeStart, flagsForProject, inFolderOfChecks } from '../run/inputs/project.js';
import type { ResolvedTerms } from '../run/inputs/resolved-terms.js';
import { ownIdentity } from '../runs/claim.js';
import { checkoutOf, currentBranch, findCommit, openRepository } from '../workspace/branches.js';
import { type GitOptions, git, gitText, rethrowUnlessNo } from '../workspace/git.js';
import { hashFiles } from './changed-files.js';
import { appendEvents } from './journal.js';
import { DEFAULT_LIMITS, type LimitsInput, withLimits } from './limits.js';
import { findDocuments } from './lists/documents.js';
import type { ListFile } from './lists/file.js';
import { type ListOptions, readList } from './lists/read.js';
import { maskForAgents } from './mask.js';
import { BACKLOG_FORMAT, type BacklogStarted, type Stamped } from './schedule/events.js';
import { backlogFolder } from './store.js';
import { chooseFleet, type FleetInput } from './temporal/fleet.js';
import { refuseUnready, warnOfIgnored } from './temporal/ready.js';
import { jobsByDefault, type OpenedBacklog, settleTerms } from './terms.js';

export interface NewBacklog extends LimitsInput, ListOptions, FleetInput {
  /** The project's real path. */
  project: string;
  /** The subfolder of the project in which it was asked for. */
  startedIn?: string;
  list: ListFile;
  into?: string;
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
  const { list, config, configRef } = asked;
  const limits = withLimits(DEFAULT_LIMITS, asked);
  const { introduction, tasks: listed, warnings } = readList(list.name, list.bytes, asked);
  const request = asked.terms ? asked : inFolderOfChecks(asked, env);
  const tasks = listed.map((task) =>
    task.settings ? { ...task, settings: flagsForProject(task.settings, request, env) } : task,
  );
  const { project } = request;
  const { terms, common, flags, given, warnings: aboutTerms } = await settleTerms(request, tasks, env);
  const repository = await openRepository(project, env);
  const folder = backlogFolder(stateFolder(env), newRunId());
  const branch = request.into ?? `chaperone/backlog-${folder.id}`;
  const { baseCommit, isNew } = await findStart(repository, branch, common.settings.base);
  const fleet = chooseFleet(request, env);
  if (fleet) {
    await refuseUnready(fleet, project, env);
    warnings.unshift(...warnOfIgnored(request.flags, tasks));
  }
  const mask = await maskForAgents(project, common, env);
  const started: Stamped<BacklogStarted> = {
    type: 'started',
    at: Date.now(),
    format: BACKLOG_FORMAT,
    version: readManifest().version,
    backlogId: folder.id,
    project,
    startedIn: request.startedIn,
    list: list.name,
    branch,
    baseCommit,
    baseBranch: await findBaseBranch(repository, common.settings.base),
    isBorrowed: !isNew,
    limits: { ...limits, jobs: request.jobs ?? jobsByDefault({ flags, tasks, fleet }) },
    fleet,
    config,
    configRef,
    introduction: mask([introduction, describeStart(request.startedIn)].filter(Boolean).join('\n\n')),
    documents: findDocuments(resolve(project, request.startedIn ?? '', list.name), project),
    tasks: tasks.map((task) => ({ ...task, title: mask(task.title), text: mask(task.text) })),
    flags,
    given: { flags: given, jobs: request.jobs, rehearsal: request.rehearsal },
    aboutTerms: aboutTerms.map(mask),
    pinned: hashFiles(terms),
    reports: request.flags.artifacts && resolve(project, request.flags.artifacts),
    settingsFiles: common.settingsFiles,
    warnings: [...describeMove(request), ...warnings, ...(await warnOfUncommitted(repository, list.name))]
      .slice(0, 50)
      .map(mask),
    coordinator: ownIdentity(),
  };
  try {
    createStateFolder(folder.state);
    mkdirSync(folder.dir, { recursive: true, mode: 0o700 });
    if (isNew) await git(['branch', '--no-track', '--', branch, baseCommit], repository);
    appendEvents(folder, [started]);
  } catch (error) {
    rmSync(folder.dir, { recursive: true, force: true });
    throw new UsageError(`cannot start the backlog on ${branch}: ${messageOf(error)}`, { cause: error });
  }
  return { ...folder, terms };
}

async function findStart(
  repository: GitOptions,
  branch: string,
  base: string | undefined,
): Promise<{ baseCommit: string; isNew: boolean }> {
  if (!(await isBranchName(repository, branch)))
    throw new UsageError(`--into: "${oneLine(branch)}" cannot be the name of a branch`);
  await refuseCheckedOut(repository, branch);
  const tip = await findCommit(repository, `refs/heads/${branch}`);
  const baseCommit = tip ?? (await findCommit(repository, base ?? 'HEAD'));
  if (baseCommit !== undefined) return { baseCommit, isNew: tip === undefined };
  throw new UsageError(
    base === undefined ? 'a backlog needs a first commit' : `--base: "${oneLine(base)}" names no commit`,
  );
}

async function findBaseBranch(repository: GitOptions, base: string | undefined): Promise<string | undefined> {
  if (base === undefined || base === 'HEAD') return currentBranch(repository);
  return (await isBranchName(repository, base)) && (await findCommit(repository, `refs/heads/${base}`))
    ? base
    : undefined;
}

async function isBranchName(repository: GitOptions, name: string): Promise<boolean> {
  // `check-ref-format --branch` knows these two as well, but its refusal has the exit code of any other failure.
  if (name.startsWith('-') || name === 'HEAD') return false;
  return (await git(['check-ref-format', `refs/heads/${name}`], repository).catch(rethrowUnlessNo)) !== undefined;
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
  const args = ['--no-optional-locks', 'status', '--porcelain', '--untracked-files=no', '--no-renames'];
  const changed = (await gitText(args, repository)).split('\n').filter((line) => line && !line.endsWith(list));
  return changed.length === 0
    ? []
    : ['The checkout has uncommitted changes. The tasks start from a commit, and do not see them.'];
}
