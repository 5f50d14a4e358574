// The library. All that is exported here is kept working, so it is little.

import { stateFolder } from './config/folders.js';
import type { BacklogResult } from './core/backlog.js';
import type { Call } from './core/call.js';
import type { Decision } from './core/decision.js';
import type { BacklogDiff, BacklogMerge, PullRequestResult, PullRequestWishes } from './core/delivery.js';
import type { JournalEvent } from './core/events.js';
import type { Result } from './core/result.js';
import type { SettingsInput } from './core/settings.js';
import { judge as judgeCall } from './policy/judge.js';
import { loadPolicy as load } from './policy/load.js';
import type { Policy as LoadedPolicy } from './policy/policy.js';
import { shellCall } from './profiles/actions.js';
import { viewOfMachine } from './run/inputs/user-data.js';
import { realFolder } from './system/real-folder.js';

export type { BacklogDiff, BacklogMerge, BacklogResult, Call, Decision, PullRequestResult, Result };

/** An event of the run's journal. Later releases may add types and fields. */
export type RunEvent = JournalEvent;

/** A loaded policy. All but its name is private. */
export interface Policy {
  readonly name: string;
}

/** The settings are those of `chaperone.yaml`, and win over it. */
export interface SuperviseOptions extends SettingsInput {
  task: string;
  /** The project. By default the current folder. */
  cwd?: string;
  /** A settings file to read in place of the project's. */
  config?: string;
  /** A git ref to take the policy and settings from. */
  configRef?: string;
  /** The whole environment of the run. By default this process's. */
  env?: Record<string, string | undefined>;
  /** Ends the run with ESCALATE `interrupted`. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

/** Supervises one task, and resolves with its result whatever the verdict. Rejects only if the run cannot start. */
export async function supervise(options: SuperviseOptions): Promise<Result> {
  const { task = '', cwd = '.', config, configRef, env = process.env, signal, onEvent, ...flags } = options;
  const request = { task, project: realFolder(cwd), flags, config, configRef };
  const { superviseRequest } = await import('./run/supervise.js');
  return superviseRequest(request, { env, signal, onEvent: (event) => onEvent?.(structuredClone(event)) });
}

/** The settings are for every task's run. */
export interface BacklogOptions extends Omit<SuperviseOptions, 'task' | 'signal' | 'onEvent'> {
  /** The list's file, in any of the formats. */
  file: string;
  jobs?: number;
  attempts?: number;
  mergeBatch?: number;
  maxTotalCost?: number;
  maxTotalTokens?: number;
  into?: string;
  /** Forgets what earlier backlogs did of this list. */
  again?: boolean;
  inOrder?: boolean;
  tag?: string;
  /** False starts the tasks without first trying the checks in a copy, as when the tasks are to make the checks. */
  rehearsal?: boolean;
  /** Stops the backlog, which `chaperone backlog resume` can take up again. */
  signal?: AbortSignal;
  /** Called with the backlog's id, before the first task starts. */
  onStart?: (backlogId: string) => void;
}

/** Works through a list, and resolves with the result whatever became of the tasks. Rejects if it cannot start. */
export async function runBacklog(options: BacklogOptions): Promise<BacklogResult> {
  return (await import('./backlog/library.js')).runList(options);
}

/** Where a backlog stands, by its id or the start of it. By default the latest of the project in `cwd`. */
export async function readBacklog(
  id?: string,
  { cwd = '.', env = process.env }: Pick<SuperviseOptions, 'cwd' | 'env'> = {},
): Promise<BacklogResult> {
  const { findBacklog, readBacklogResult } = await import('./backlog/query.js');
  return readBacklogResult(findBacklog(stateFolder(env), id, realFolder(cwd)));
}

export interface NamedBacklog extends Pick<SuperviseOptions, 'cwd' | 'env'> {
  /** Its id or the start of it. By default the latest of the project in `cwd`. */
  backlog?: string;
}

/** A backlog that has ended does the work before these resolve. A live one has taken it up, and goes on by itself. */
export interface RequestOptions extends NamedBacklog {
  signal?: AbortSignal;
}

/** Says something to a task's agent, in its own conversation: an answer, a hint, or a change to merged work. */
export async function replyToTask(task: string, text: string, options: RequestOptions = {}): Promise<BacklogResult> {
  return (await import('./backlog/ask-library.js')).askAndWait({ kind: 'reply', task, text }, options);
}

/** Takes tasks off a backlog's branch, with those that need them. */
export async function dropTasks(tasks: string[], options: RequestOptions = {}): Promise<BacklogResult> {
  return (await import('./backlog/ask-library.js')).askAndWait({ kind: 'drop', tasks }, options);
}

/** Moves a backlog's branch onto the newest commit of the branch that it started from, or of `onto`. */
export async function updateBacklog(options: RequestOptions & { onto?: string } = {}): Promise<BacklogResult> {
  return (await import('./backlog/ask-library.js')).askAndWait({ kind: 'update', onto: options.onto }, options);
}

/** The patch of a backlog's branch, or of one task, as `chaperone backlog diff --json` prints it. */
export async function diffBacklog(options: NamedBacklog & { task?: string } = {}): Promise<BacklogDiff> {
  return (await import('./backlog/deliver/library.js')).diffBacklog(options);
}

/** Lands a backlog's branch on the one that is checked out in `cwd`. A conflict or a failing check is an outcome. */
export async function mergeBacklog(options: NamedBacklog & { signal?: AbortSignal } = {}): Promise<BacklogMerge> {
  return (await import('./backlog/deliver/library.js')).mergeBacklog(options);
}

export interface PullRequestOptions extends NamedBacklog, PullRequestWishes {
  /** A run's id or the start of it, in place of a backlog. */
  run?: string;
  signal?: AbortSignal;
}

/** Pushes a backlog's branch or a run's work, and opens or updates its pull request. Rejects if that is refused. */
export async function openPullRequest(options: PullRequestOptions = {}): Promise<PullRequestResult> {
  return (await import('./backlog/deliver/library.js')).openPullRequest(options);
}

/** Loads a preset by its name, or a policy file. Throws, naming the file and line, if it is not sound. */
export function loadPolicy(nameOrPath: string, options: { cwd?: string } = {}): Policy {
  return load(nameOrPath, { cwd: options.cwd });
}

/** What the policy says of a call, or of a shell command. Nothing is run. `project` is by default the current folder. */
export function judge(policy: Policy, call: Call | string, options: { project?: string } = {}): Decision {
  const project = realFolder(options.project ?? '.');
  const context = { project, stateFolder: stateFolder(process.env), ...viewOfMachine(project, process.env) };
  return judgeCall(policy as LoadedPolicy, typeof call === 'string' ? shellCall(call) : call, context);
}
