import { UsageError } from '../../core/errors.js';
import type { Environment } from '../../core/layout.js';
import { reloadPolicy } from '../../policy/load.js';
import { explainNoChecks } from '../../verify/default-checks.js';
import { type NewRun, TASK_LIMIT } from '../request.js';
import type { RunInputs } from './inputs.js';
import { inFolderOfChecks } from './project.js';
import { asData, type ResolvedTerms, withFlags } from './resolved-terms.js';
import { readTerms, type Terms } from './terms.js';

export async function readNewRun(request: NewRun, env: Environment, interactive: boolean): Promise<RunInputs> {
  const isSettled = request.terms !== undefined || request.listFile !== undefined;
  return readRunIn(isSettled ? request : inFolderOfChecks(request, env), env, interactive);
}

/** For a run whose project is settled. */
export async function readRunIn(request: NewRun, env: Environment, interactive: boolean): Promise<RunInputs> {
  const { task, listFile, project, startedIn, flags, config = null, configRef = null } = request;
  if (task.trim() === '' && !interactive) throw new UsageError('no task. Give one in quotes, or with -f FILE.');
  if (Buffer.byteLength(task) > TASK_LIMIT) throw new UsageError('the task is over the limit of 1 MB');

  const { settings, notify, settingsFiles, policy, checks } = await termsOf(request, env);
  if (checks === undefined && !interactive && listFile === undefined) {
    throw new UsageError(`no checks, so nothing could show that the task is done. ${explainNoChecks(project)}`);
  }
  return {
    task,
    listFile,
    project,
    startedIn,
    flags,
    config,
    configRef,
    settings,
    notify,
    settingsFiles,
    policy,
    checks: checks ?? [],
  };
}

async function termsOf(request: NewRun, env: Environment): Promise<ResolvedTerms & Pick<Terms, 'policy'>> {
  const { project, configRef, terms: given } = request;
  if (given) return { ...withFlags(given, request, env), policy: reloadPolicy(given.policy) };
  const read =
    configRef === undefined ? undefined : (await import('../../workspace/git-ref.js')).readerAtRef(project, configRef);
  const terms = readTerms(request, env, read);
  return { ...asData(terms), policy: terms.policy };
}
