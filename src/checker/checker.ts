import type { Environment } from '../core/layout.js';
import type { Mask } from '../core/mask.js';
import type { ProcessIdentity } from '../core/process.js';
import type { CheckResult } from '../core/result.js';
import type { Trial, TrialKind } from '../core/trials.js';
import type { RunFolder } from '../journal/folders.js';
import { identify } from '../process/processes.js';
import { killMarkedProcesses, marked } from '../runs/processes.js';
import type { Sandbox } from '../sandbox/open.js';
import { writeAtomically } from '../system/atomic.js';
import type { CheckRun } from '../verify/checks.js';
import { runChecks, runCommand } from '../verify/checks.js';
import { environmentIn, layOver, redirect } from '../verify/in-copy.js';
import type { CheckTerms } from './terms.js';

/** Where and as whom the commands run. */
export interface CheckSite {
  workspace: string;
  /** The run, or the stand-in for one, whose mark the processes carry. */
  owner: RunFolder;
  env: Environment;
  mask: Mask;
  signal: AbortSignal;
  /** Needed where the settings ask for one. */
  sandbox?: Pick<Sandbox, 'prefix' | 'diagnose'>;
  onSpawn(pid: number): void;
}

export interface Checker {
  /** Undefined without a setup command. What it leaves running stays, since the checks may need it. */
  setUp(): Promise<CheckResult | undefined>;
  /** Runs the checks in the workspace, or in a copy of it. After each one, what it left running is ended. */
  check(copy?: string): Promise<CheckRun[]>;
  /** Lays the hidden tests over a folder that is thrown away afterwards, and runs the checks there. */
  checkWithHiddenTests(folder: string): Promise<CheckRun[]>;
}

export function createChecker({ checks, settings }: Pick<CheckTerms, 'checks' | 'settings'>, site: CheckSite): Checker {
  const { workspace, owner, env, mask, signal, sandbox, onSpawn } = site;
  if (settings.sandbox && !sandbox) throw new Error('the sandbox is not open');

  function check(copy?: string): Promise<CheckRun[]> {
    // In a sandbox the copy is mounted at the workspace's own path, so no path has to be changed.
    const moved = sandbox ? undefined : copy;
    let started: ProcessIdentity | undefined;
    return runChecks(moved ? checks.map((command) => redirect(command, workspace, moved)) : checks, {
      cwd: copy ?? workspace,
      roots: copy ? [workspace] : [],
      env: marked(moved ? environmentIn(moved, workspace, env) : env, 'CHECK', owner),
      prefix: sandbox?.prefix(copy),
      diagnose: sandbox?.diagnose,
      mask,
      signal,
      onSpawn(pid): void {
        started = identify(pid);
        onSpawn(pid);
      },
      cleanUp: () => killMarkedProcesses('CHECK', owner, started ? [started] : []),
    });
  }

  return {
    check,
    async setUp(): Promise<CheckResult | undefined> {
      if (settings.setup === undefined) return undefined;
      return runCommand(settings.setup, {
        cwd: workspace,
        env,
        prefix: sandbox?.prefix(),
        diagnose: sandbox?.diagnose,
        mask,
        signal,
        onSpawn,
      });
    },
    async checkWithHiddenTests(folder): Promise<CheckRun[]> {
      if (settings.hidden === undefined) throw new Error('there are no hidden tests');
      await layOver(folder, settings.hidden);
      return check(folder === workspace ? undefined : folder);
    },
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
