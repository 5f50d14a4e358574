// The terms that a backlog gives its runs. They are read when a person starts or resumes it, and at no other time.

import { findSandboxObstacle } from '../checker/choose-sandbox.js';
import { forAgentsOf } from '../config/agent-change.js';
import { flagsOfMode } from '../config/defaults.js';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { hasReview } from '../core/lineup.js';
import { createMask } from '../core/mask.js';
import { describeObstacle } from '../core/obstacle.js';
import type { SettingsInput } from '../core/settings.js';
import { asData, type ResolvedTerms, withFlags } from '../run/inputs/resolved-terms.js';
import { readTerms } from '../run/inputs/terms.js';
import { describeFoundCheck, explainNoChecks } from '../verify/default-checks.js';
import { readerAtRef } from '../workspace/git-ref.js';
import { defaultJobs } from './limits.js';
import type { BacklogStarted } from './schedule/events.js';
import type { BacklogState } from './schedule/state.js';
import type { BacklogFolder } from './store.js';
import type { Task } from './task.js';

export const STORES_SETTINGS = 'and a backlog stores its settings. Have the command read it from a variable.';

type Source = Pick<BacklogStarted, 'project' | 'flags' | 'config' | 'configRef'>;

/** By the policy that a job's flags name, or '' where they name none. The other flags apply over these. */
export type BacklogTerms = Record<string, ResolvedTerms>;

/** A backlog that is ready for its coordinator. */
export interface OpenedBacklog extends BacklogFolder {
  terms: BacklogTerms;
}

interface Settled extends Pick<BacklogStarted, 'flags' | 'warnings'> {
  /** The flags that were given, without those that are about the backlog as a whole. */
  given: SettingsInput;
  terms: BacklogTerms;
  /** Those of a task that has no settings of its own. */
  common: ResolvedTerms;
}

/**
 * Tries every task's settings now, so that none fails on them in the night. Gives the flags with a backlog's defaults.
 * An MCP server passes the terms that it read at its start. A backlog that had a sandbox loses it only on request.
 */
export async function settleTerms(
  source: Source & { terms?: ResolvedTerms; hadSandbox?: boolean },
  tasks: Task[],
  env: Environment,
): Promise<Settled> {
  const common = source.terms ?? readFiles(source, env);
  const { settings, checks, chosen } = common;
  const { base, worktree, artifacts, ...given } = JSON.parse(JSON.stringify(source.flags)) as SettingsInput;
  const obstacle = await findSandboxObstacle(settings, env, source.project);
  if (obstacle && (settings.sandbox === true || source.hadSandbox)) {
    throw new UsageError(`the sandbox does not work here: ${obstacle.cause} ${obstacle.cure}`);
  }
  const flags: SettingsInput = {
    ...flagsOfMode('backlog', chosen),
    // A worker reads its own settings files, so each job names these.
    ...(checks && { verify: checks }),
    maxCost: settings.maxCost,
    maxTokens: settings.maxTokens,
    // A task that names another agent does without the models of these.
    agent: settings.agent,
    reviewAgent: hasReview(settings) ? settings.reviewAgent : undefined,
    ...given,
    // Left at `auto`, each run says in its own result that it was not confined.
    sandbox: obstacle ? 'auto' : Boolean(settings.sandbox),
  };
  return {
    flags,
    given,
    common,
    terms: readBacklogTerms({ ...source, flags }, tasks, env, common),
    warnings: [
      ...describeFoundCheck(settings.verify, checks),
      ...(obstacle ? [`The tasks are not confined: they run without the sandbox. ${describeObstacle(obstacle)}`] : []),
    ],
  };
}

/** A task that could not run on these terms is a `UsageError`. */
export function readBacklogTerms(
  source: Source,
  tasks: Task[],
  env: Environment,
  common: ResolvedTerms = readFiles(source, env),
): BacklogTerms {
  const terms = new Map([[source.flags.policy ?? '', common]]);
  const unlike = new Map(tasks.filter(({ done }) => !done).map((task) => [JSON.stringify(task.settings), task]));
  for (const task of unlike.values()) {
    const request = { ...source, flags: flagsOf(source, task) };
    const key = request.flags.policy ?? '';
    const ofPolicy = terms.get(key) ?? { ...common, policy: readFiles(request, env).policy };
    terms.set(key, ofPolicy);
    refuseUnusable(task, request, withFlags(ofPolicy, request, env), env);
  }
  return Object.fromEntries(terms);
}

/** The terms over which a job with these flags runs. */
export function termsFor(terms: BacklogTerms, { policy = '' }: SettingsInput): ResolvedTerms {
  const found = terms[policy];
  if (!found) throw new UsageError("the backlog's settings could not be read. Mend them, and resume it.");
  return found;
}

/** The default of `--jobs`. In a fleet each worker limits its own runs. */
export function jobsByDefault(source: Pick<BacklogStarted, 'flags' | 'tasks' | 'fleet'>): number {
  const isSandboxed = (task: Task): boolean => task.done || flagsOf(source, task).sandbox === true;
  return defaultJobs(source.fleet !== undefined || source.tasks.every(isSandboxed));
}

/** Where the terms come from as the backlog stands now. */
export function sourceOf({ started, terms }: BacklogState): Source {
  return { ...started, flags: terms.flags };
}

/** A task's own checks come on top of the backlog's, which every commit of the branch must pass. */
export function flagsOf({ flags }: Pick<Source, 'flags'>, task: Task | undefined): SettingsInput {
  const own = task?.settings;
  const both = { ...forAgentsOf(own ?? {}, flags), ...own };
  if (own?.verify === undefined || !flags.verify) return both;
  return { ...both, verify: [...new Set([flags.verify, own.verify || []].flat())] };
}

export function readFiles({ project, flags, config, configRef }: Source, env: Environment): ResolvedTerms {
  const read = configRef === undefined ? undefined : readerAtRef(project, configRef);
  return asData(readTerms({ project, flags, config }, env, read));
}

function refuseUnusable(
  task: Task,
  { project, flags }: Source,
  { checks, settings }: ResolvedTerms,
  env: Environment,
): void {
  if (checks === undefined) {
    throw new UsageError(`no checks, so nothing could show that task ${task.id} is done. ${explainNoChecks(project)}`);
  }
  const stored = JSON.stringify([flags, settings.setup]);
  if (createMask(env)(stored) !== stored) {
    throw new UsageError(`a check or another setting holds a secret, ${STORES_SETTINGS}`);
  }
}
