import { UsageError } from '../../core/errors.js';
import { type Environment, WRAPPER } from '../../core/layout.js';
import { sha256 } from '../../system/hash.js';
import { type NewRun, TASK_LIMIT } from '../request.js';
import type { RunInputs } from './inputs.js';
import { readTerms } from './terms.js';
import { describeUnusedFiles } from './unused-files.js';

export async function readNewRun(request: NewRun, env: Environment, interactive: boolean): Promise<RunInputs> {
  const { task, project, flags, config = null, configRef = null } = request;
  if (task.trim() === '' && !interactive) throw new UsageError('no task. Give one in quotes, or with -f FILE.');
  if (Buffer.byteLength(task) > TASK_LIMIT) throw new UsageError('the task is over the limit of 1 MB');

  const read =
    configRef === null ? undefined : (await import('../../workspace/git-ref.js')).readerAtRef(project, configRef);
  const { settingsSources, checks, chosen, ...terms } = readTerms(request, env, read);
  if (checks === undefined && !interactive) {
    const unused = describeUnusedFiles(request, terms.settings.policy).map((text) => `\n${text}`);
    const { proposeVerifyFlag } = await import('../../verify/toolchains/test-command.js');
    throw new UsageError(
      `no checks, so nothing could show that the task is done. Give ${proposeVerifyFlag(project)}, run \`chaperone init\` to write ${WRAPPER}, or choose --no-verify.${unused.join('')}`,
    );
  }
  const settingsFiles = settingsSources.map(({ path, text }) => ({ path, sha256: sha256(text) }));
  return { ...terms, task, project, flags, config, configRef, settingsFiles, checks: checks ?? [] };
}
