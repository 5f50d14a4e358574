import { type Copy, commandIn, environmentIn } from '../copies/copy.js';
import { layOver } from '../copies/overlay.js';
import type { WorkingCopy } from '../copies/record.js';
import { copyForTrial } from '../copies/trial.js';
import type { Environment } from '../core/layout.js';
import type { Mask } from '../core/mask.js';
import type { ProcessIdentity } from '../core/process.js';
import type { CheckResult } from '../core/result.js';
import type { Trial, TrialKind } from '../core/trials.js';
import type { RunFolder } from '../journal/folders.js';
import { identify } from '../process/processes.js';
import { waitForTurn } from '../runs/claim.js';
import { killMarkedProcesses, marked, markingLine } from '../runs/processes.js';
import type { Sandbox } from '../sandbox/open.js';
import { writeAtomically } from '../system/atomic.js';
import { ABORTED, rethrowUnless } from '../system/expected-errors.js';
import type { CheckRun, CommandOptions } from '../verify/checks.js';
import { runChecks, runCommand } from '../verify/checks.js';
import { couldNotStart } from '../verify/could-not-start.js';
import { failForInstall, install } from './install.js';
import type { CheckTerms } from './terms.js';

/** Where and as whom the commands run. */
export interface CheckSite {
  workspace: string;
  /** Set where the workspace is in a worktree. `env` points at it already. */
  worktree?: WorkingCopy;
  /** The run, or the stand-in for one, whose mark the processes carry. */
  owner: RunFolder;
  env: Environment;
  mask: Mask;
  signal: AbortSignal;
  /** Needed where the settings ask for one. */
  sandbox?: Pick<Sandbox, 'prefix' | 'diagnose' | 'describeHidden'>;
  onSpawn(pid: number): void;
  onInstall?(command: string): void;
  /** All that the commands print, as it arrives. */
  onOutput?(text: string): void;
}

export interface Checker {
  terms: Pick<CheckTerms, 'checks' | 'settings'>;
  site: CheckSite;
  /**
   * Runs the setup command, and what it leaves running stays, since the checks may need it. Without one, it installs what
   * a worktree lacks, and gives only an install that has failed.
   */
  setUp(): Promise<CheckResult | undefined>;
  /** Runs the checks in the workspace, or in a copy of it. After each one, what it left running is ended. */
  check(copy?: Copy): Promise<CheckRun[]>;
  /** Lays the hidden tests over a workspace or a copy that is thrown away afterwards, and runs the checks there. */
  checkWithHiddenTests(copy?: Copy): Promise<CheckRun[]>;
  /** Copies the workspace into `folder`. `prefix` is the workspace from the repository's root. */
  makeCopy(folder: string, prefix: string): Promise<Copy>;
}

export function createChecker(terms: Checker['terms'], site: CheckSite): Checker {
  const { settings } = terms;
  const { workspace, worktree, owner, env, mask, signal, sandbox, onSpawn, onInstall, onOutput } = site;
  if (settings.sandbox === true && !sandbox) throw new Error('the sandbox is not open');
  const inWorkspace = (command: string): string => (worktree ? commandIn(worktree, command, env) : command);
  const checks = terms.checks.map(inWorkspace);
  const installsInto = settings.setup === undefined && checks.length > 0 ? worktree : undefined;
  const optionsIn = (copy?: Copy): CommandOptions => ({
    cwd: copy?.workspace ?? workspace,
    env,
    prefix: sandbox?.prefix(copy?.workspace),
    firstLine: markingLine('RUN', owner),
    diagnose: sandbox?.diagnose,
    mask,
    signal,
    onSpawn,
    onOutput,
  });

  async function run(copy?: Copy): Promise<CheckRun[]> {
    // In a sandbox the copy is mounted at the workspace's own path, so no path has to be changed.
    const moved = sandbox ? undefined : copy;
    let started: ProcessIdentity | undefined;
    const runs = await runChecks(moved ? checks.map((command) => commandIn(moved, command, env)) : checks, {
      ...optionsIn(copy),
      roots: copy ? [workspace] : [],
      env: marked(moved ? environmentIn(moved, env) : env, 'CHECK', owner),
      firstLine: markingLine('CHECK', owner),
      onSpawn(pid): void {
        started = identify(pid);
        onSpawn(pid);
      },
      cleanUp: () => killMarkedProcesses('CHECK', owner, started ? [started] : []),
    });
    // A check keeps its name in every copy.
    return runs.map(({ result, outcome }, at) => {
      const command = terms.checks[at] ?? result.command;
      return { result: { ...result, command }, outcome: { ...outcome, command } };
    });
  }

  /** Without a sandbox, the checks of all copies of a project share its ports, databases and temporary files. */
  async function runInTurn(copy?: Copy): Promise<CheckRun[]> {
    if (!worktree || sandbox || checks.length === 0) return run(copy);
    const turn = await waitForTurn(owner.state, `checks of ${worktree.original}`, { signal }).catch(
      rethrowUnless(ABORTED),
    );
    return run(copy).finally(() => turn?.release());
  }

  async function check(copy?: Copy): Promise<CheckRun[]> {
    const failed = installsInto && !copy && (await install(installsInto, 'changed', optionsIn(), onInstall));
    return failed ? terms.checks.map((command) => failForInstall(command, failed.result)) : runInTurn(copy);
  }

  return {
    terms,
    site,
    check,
    async setUp(): Promise<CheckResult | undefined> {
      if (settings.setup !== undefined) {
        return { ...(await runCommand(inWorkspace(settings.setup), optionsIn())), command: settings.setup };
      }
      const failed = installsInto && (await install(installsInto, 'all', optionsIn(), onInstall));
      if (!failed?.mayBeNeedless) return failed?.result;
      return (await runInTurn()).some(({ result }) => couldNotStart(result)) ? failed.result : undefined;
    },
    async checkWithHiddenTests(copy): Promise<CheckRun[]> {
      if (settings.hidden === undefined) throw new Error('there are no hidden tests');
      await layOver(copy?.workspace ?? workspace, settings.hidden);
      return runInTurn(copy);
    },
    makeCopy: (folder, prefix) =>
      copyForTrial({ workspace, prefix, folder, checks, env, signal, state: owner.state, isMounted: !!sandbox }),
  };
}

export function trialOf(kind: TrialKind, runs: CheckRun[]): Trial {
  const durationMs = runs.reduce((sum, { result }) => sum + result.durationMs, 0);
  return { kind, checks: runs.map(({ outcome }) => outcome), durationMs };
}

export function failedTrial(kind: TrialKind, problem: string): Trial {
  return { kind, checks: [], durationMs: 0, problem };
}

/** Each command with the end of its output, as a log shows them. */
export function outputOf(results: CheckResult[]): string[] {
  return results.flatMap(({ command, outputTail }) => [`$ ${command}`, ...outputTail.split('\n')]);
}

export function resultsOf(runs: CheckRun[]): CheckResult[] {
  return runs.map(({ result }) => result);
}

/** A run's log is copied into the project, where a later agent could read it. So this output is kept apart. */
export function writeHiddenLog(path: string, runs: CheckRun[]): void {
  writeAtomically(path, `${outputOf(resultsOf(runs)).join('\n')}\n`);
}
