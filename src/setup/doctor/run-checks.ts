import type { Checker } from '../../checker/checker.js';
import { withChecker } from '../../checker/outside-run.js';
import { rehearse } from '../../checker/rehearsal.js';
import { DEFAULT_TIMEOUT } from '../../config/defaults.js';
import { stateFolder } from '../../config/folders.js';
import { formatDuration } from '../../core/duration.js';
import type { Environment } from '../../core/layout.js';
import { ok, problem, type Remark, warning } from '../../core/remark.js';
import type { Settings } from '../../core/settings.js';
import { createStateFolder, newRunId, runFolder } from '../../journal/folders.js';
import { describeCheck } from '../../report/phrases.js';
import { checkedCommitFrom, checkTermsFrom } from '../../run/inputs/check-terms.js';
import { readTerms, type TermsRequest } from '../../run/inputs/terms.js';
import { BEFORE_TRIAL_SHARE } from '../../run/trials/before.js';
import { findExecutable } from '../../system/program.js';
import { describeAlreadyFailing } from '../../verify/already-failing.js';
import type { CheckRun } from '../../verify/checks.js';
import { couldNotStart, gistOf } from '../../verify/could-not-start.js';
import { findCommit, openRepositoryIfAny } from '../../workspace/branches.js';

/** Rehearses the setup and the checks in a copy, as a backlog would. Without a commit to copy, they run in place. */
export async function runChecksOnce(request: TermsRequest, env: Environment, signal?: AbortSignal): Promise<Remark[]> {
  const { project } = request;
  const read = readTerms(request, env);
  const { settings, checks = [] } = read;
  if (checks.length === 0) return [];
  const host = { env, signal };
  if (settings.worktree || (await hasCommit(project, env))) {
    const { runs, fault, warnings } = await rehearse(await checkedCommitFrom(read, project, env), host);
    const aboutCopy = warnings.map((text) => warning(text, 'See docs/working-copies.md.'));
    if (!fault) return [...remarksOn(runs, settings), ...aboutCopy];
    const said = fault.output?.trim() ? `${fault.cause} It printed: ${gistOf(fault.output)}` : fault.cause;
    return [problem(said, fault.cure), ...aboutCopy];
  }
  createStateFolder(stateFolder(env));
  const site = { owner: runFolder(stateFolder(env), newRunId()), workspace: project };
  return withChecker(checkTermsFrom(read, { project, prefix: '' }, env), site, host, (checker) =>
    setUpAndCheck(checker, settings),
  );
}

async function hasCommit(project: string, env: Environment): Promise<boolean> {
  if (findExecutable('git', process.env) === undefined) return false;
  const repository = await openRepositoryIfAny(project, env);
  return repository !== undefined && (await findCommit(repository, 'HEAD')) !== undefined;
}

async function setUpAndCheck(checker: Checker, settings: Settings): Promise<Remark[]> {
  const setup = await checker.setUp();
  if (setup && setup.status !== 'passed') {
    return [
      problem(`${setup.command} ${describeCheck(setup)}: ${gistOf(setup.outputTail)}`, 'Mend the setup command.'),
    ];
  }
  return remarksOn(await checker.check(), settings);
}

function remarksOn(runs: CheckRun[], settings: Settings): Remark[] {
  const took = runs.reduce((sum, { result }) => sum + result.durationMs, 0);
  const isSlow = settings.trials !== false && took > (settings.timeout ?? DEFAULT_TIMEOUT) * BEFORE_TRIAL_SHARE;
  const slow = warning(
    `The checks take over a tenth of the timeout, so a run could not try them before the work, and its evidence would be unknown.`,
    `Give --timeout more than ${formatDuration(took / BEFORE_TRIAL_SHARE)}.`,
  );
  return [...runs.map(remarkOn), ...(isSlow ? [slow] : [])];
}

function remarkOn(run: CheckRun): Remark {
  const { result } = run;
  const { command, status, outputTail, durationMs } = result;
  const said = `${command} ${describeCheck(result)}, in ${formatDuration(durationMs)}`;
  if (status === 'passed') return ok(said);
  if (couldNotStart(result)) {
    return problem(`${command} could not run: ${gistOf(outputTail)}`, 'Install what it lacks, or correct the check.');
  }
  const { cause, cure } = describeAlreadyFailing(run);
  return warning(`${said}. Failing now: ${cause}`, cure);
}
