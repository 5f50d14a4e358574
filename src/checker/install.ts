import { hideInstalled, installEnvironment, planInstalls, readManifests } from '../copies/installs.js';
import { saveRecord, type WorkingCopy } from '../copies/record.js';
import type { Obstacle } from '../core/obstacle.js';
import type { CheckResult } from '../core/result.js';
import { type CheckRun, type CommandOptions, runCommand } from '../verify/checks.js';

interface FailedInstall {
  result: CheckResult;
  /** The user has these very manifests, and has not installed them either. */
  mayBeNeedless: boolean;
}

/** Brings a worktree's dependencies up to its manifests. `changed` leaves out what merely was never installed. */
export async function install(
  worktree: WorkingCopy,
  which: 'all' | 'changed',
  options: CommandOptions,
  onInstall?: (command: string) => void,
): Promise<FailedInstall | undefined> {
  const { root, prefix } = worktree;
  let tolerated: FailedInstall | undefined;
  for (const planned of planInstalls(root, prefix, await readManifests(root), worktree.installedFrom)) {
    const { folder, command, manifests, isFirst } = planned;
    const isChanged = Object.keys(manifests).length > 0;
    if (which === 'changed' && !isChanged) continue;
    onInstall?.(command);
    const result = await runCommand(command, {
      ...options,
      cwd: folder,
      env: installEnvironment(root, options.env),
    });
    if (isFirst) hideInstalled(planned);
    if (result.status !== 'passed') {
      const isAsInCheckout = Object.entries(manifests).every(([path, digest]) => worktree.ofCheckout[path] === digest);
      const failed = { result, mayBeNeedless: isAsInCheckout && which === 'all' };
      if (!failed.mayBeNeedless) return failed;
      tolerated ??= failed;
    }
    Object.assign(worktree.installedFrom, manifests);
    saveRecord(worktree);
  }
  return tolerated;
}

/** With the old dependencies, a check could pass on a tree that nobody can install. */
export function failForInstall(command: string, failed: CheckResult): CheckRun {
  const outputTail = `${failed.outputTail}\nThe dependencies have changed, and \`${failed.command}\` failed, so this check was not run.`;
  return {
    result: { ...failed, command, outputTail: outputTail.trimStart() },
    outcome: { command, passed: false, counts: null, tests: [], namesAll: false, namesAllFailures: false },
  };
}

export function describeFailedInstall({ command }: CheckResult): Obstacle {
  return {
    cause: `\`${command}\` could not install the dependencies in a copy of the project.`,
    cure: 'Install them in your checkout and commit the manifests and lock files, or give your own command with --setup.',
  };
}
