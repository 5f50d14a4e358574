// One project, with or without the sandbox.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findEnvironments } from '../../src/copies/python.js';
import type { BacklogResult } from '../../src/core/backlog.js';
import { MINUTE } from '../../src/core/duration.js';
import type { Result } from '../../src/core/result.js';
import type { Diagnosis } from '../../src/setup/doctor/diagnose.js';
import type { Setup } from '../../src/setup/init.js';
import { viewProject } from '../../src/verify/toolchains/project.js';
import { openRepository } from '../../src/workspace/branches.js';
import { type GitOptions, gitText } from '../../src/workspace/git.js';
import { startCommand } from '../support/command.js';
import { openStage, type Stage } from '../support/stage.js';
import { auditTrial, type Observed } from './audit.js';
import { type CastName, castOf } from './cast.js';
import { fingerprintFiles, listDifferences, refuseUnusable, WRITTEN_BY_INIT, withBranchAt } from './checkout.js';
import { takeBackCommits } from './history.js';
import { equipStage } from './machine.js';
import { BROKEN, SINGLE, type Story, writeStory } from './story.js';

const COMMAND_LIMIT = 60 * MINUTE;

interface TrialOptions {
  sandbox: boolean;
  /** By default Claude Code works alone. */
  agents?: CastName;
  tasks: number;
  keep: boolean;
  signal: AbortSignal;
}

export interface FieldResult {
  name: string;
  commit: string;
  sandbox: boolean;
  good: number;
  goodMerged: number;
  brokenMerged: number;
  doubts: number;
  /** `init`, `doctor`, `backlog run`, and each that the result leaves to a person before all good tasks are merged. */
  commands: number;
  durationMs: number;
  /** In the state folder, with the worktree that the broken task leaves. */
  diskBytes: number;
  isUnchanged: boolean;
  shortfalls: string[];
  /** Where the logs are, if they were kept. */
  logs?: string;
}

/** A folder that cannot be tried is a `UsageError`. */
export async function tryProject(folder: string, options: TrialOptions): Promise<FieldResult> {
  let story: Story;
  const cast = castOf(options.agents ?? 'claude', () => story);
  const stage = await openStage({ ...cast.setup, online: true });
  let isKept = false;
  try {
    equipStage(stage, options.sandbox);
    const repository = await openRepository(folder, stage.env);
    await refuseUnusable(folder, repository);
    const commit = await gitText(['rev-parse', '--short=9', 'HEAD'], repository);
    const tree = await gitText(['rev-parse', 'HEAD^{tree}'], repository);
    const history = await takeBackCommits(repository, options.tasks, stage.root);
    story = await writeStory(history, repository);
    const observed = await withBranchAt(repository, history.base, () =>
      observe(stage, repository, story, cast.flags, options.signal).finally(stage.close),
    );
    const shortfalls = [...auditTrial(observed, { sandbox: options.sandbox, tree }), ...cast.audit(observed)];
    isKept = options.keep || shortfalls.length > 0;
    const good = history.replays.length;
    return {
      name: basename(folder),
      commit,
      sandbox: options.sandbox,
      good,
      ...countsOf(observed),
      shortfalls,
      ...(isKept && { logs: stage.root }),
    };
  } finally {
    await stage.close();
    if (!isKept) stage.remove();
  }
}

async function observe(
  stage: Stage,
  repository: GitOptions,
  story: Story,
  flags: string[],
  signal: AbortSignal,
): Promise<Observed> {
  const folder = repository.cwd;
  const errors: string[] = [];
  async function chaperone<Printed>(log: string, ...args: string[]): Promise<Printed | undefined> {
    signal.throwIfAborted();
    // A user stands in the project, which matters to every relative path.
    const { child, outcome } = startCommand({ ...stage, root: folder, project: folder }, args, COMMAND_LIMIT);
    const stop = (): void => void child.kill('SIGINT');
    signal.addEventListener('abort', stop);
    const { result, stderr, exitCode } = await outcome.finally(() => signal.removeEventListener('abort', stop));
    signal.throwIfAborted();
    writeFileSync(join(stage.root, `${log}.log`), `${stderr}\n${JSON.stringify(result, null, 2)}\n`);
    if (result === undefined) errors.push(`\`${args[0]}\` exited ${exitCode}: ${stderr.trim()}`);
    return result as Printed | undefined;
  }

  const list = join(stage.root, 'tasks.yaml');
  writeFileSync(list, story.list);
  const original = { ...viewProject(folder), project: folder, root: folder, checks: [], env: stage.env };
  const environments = await findEnvironments(original);
  const before = fingerprintFiles(folder, environments);
  const startedAt = Date.now();
  const setup = await chaperone<Setup>('init', 'init', '--json');
  const diagnosis = await chaperone<Diagnosis>('doctor', 'doctor', '--json', ...flags);
  const backlog = await chaperone<BacklogResult>('backlog', 'backlog', 'run', list, '--json', ...flags);
  const durationMs = Date.now() - startedAt;

  const runs: Observed['runs'] = new Map();
  for (const { id, runs: ids } of backlog?.tasks ?? []) {
    const last = ids.at(-1);
    const result = last && (await chaperone<Result>(`task-${id}`, 'wait', last, '--json'));
    if (result) runs.set(id, result);
  }
  const changed = listDifferences(before, fingerprintFiles(folder, environments));
  const diskBytes = existsSync(stage.state)
    ? Number.parseInt(execFileSync('du', ['-sk', stage.state], { encoding: 'utf8' }), 10) * 1024
    : 0;

  // The checks now run in the folder itself and may write ignored files, so only what git sees is compared.
  const status = (): Promise<string> => gitText(['status', '--porcelain', '--untracked-files=all'], repository);
  const statusBefore = await status();
  const result = await chaperone<Result>('run', 'run', '--json', ...flags, `This is task ${SINGLE}.`);
  await chaperone('undo', 'undo', '--json');
  const single = result && { result, isUndone: (await status()) === statusBefore };
  return {
    setup,
    diagnosis,
    backlog,
    runs,
    testRuns: story.testRuns,
    errors,
    mergedTree: backlog && (await gitText(['rev-parse', `${backlog.branch}^{tree}`], repository)),
    changed: changed.filter((path) => ![...WRITTEN_BY_INIT, '.gitignore'].includes(path)),
    durationMs,
    diskBytes,
    single,
  };
}

type Counts = Omit<FieldResult, 'name' | 'commit' | 'sandbox' | 'good' | 'shortfalls'>;

function countsOf({ backlog, runs, changed, durationMs, diskBytes }: Observed): Counts {
  const good = backlog?.tasks.filter(({ id }) => id !== BROKEN) ?? [];
  const stuck = good.filter(({ state }) => state === 'failed' || state === 'escalated');
  return {
    goodMerged: good.filter(({ state }) => state === 'merged').length,
    brokenMerged: Number(backlog?.tasks.some(({ id, state }) => id === BROKEN && state === 'merged') ?? false),
    doubts: [...runs.values()].flatMap(({ evidence }) => evidence.doubts).length,
    commands: 3 + Number(backlog?.state !== 'finished') + stuck.length,
    durationMs,
    diskBytes,
    isUnchanged: changed.length === 0,
  };
}
