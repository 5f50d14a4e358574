// The secrets that a backlog masks. Its journal has a task's text, the introduction and the replies as written, for the
// agents. Whatever shows or sends one of those must mask it.
import { stateFolder } from '../config/folders.js';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { Secret } from '../core/secret-values.js';
import type { SettingsInput } from '../core/settings.js';
import { readJsonLines } from '../journal/lines.js';
import { resolveDestinations } from '../notify/destinations.js';
import { reloadPolicy } from '../policy/load.js';
import { inFolderOfChecks } from '../run/inputs/project.js';
import type { ResolvedTerms } from '../run/inputs/resolved-terms.js';
import type { NewRun } from '../run/request.js';
import { gatherSecrets, type KnownSecrets, type SecretSources } from '../secrets/known.js';
import { hideInText } from '../secrets/occurrences.js';
import { readQuoted } from '../secrets/quoted.js';
import { unlessUsageError } from '../system/unless-usage-error.js';
import type { BacklogState } from './schedule/state.js';
import { backlogFolder, listBacklogFolders } from './store.js';
import type { Task } from './task.js';
import { readFiles, STORES_SETTINGS, sourceOf } from './terms.js';

/** Where a list is to run, and on which terms. */
type ListRequest = Omit<NewRun, 'task'>;

/** For a list that is no backlog yet. An earlier night may have known a variable that this shell lacks. */
export function gatherListSecrets(asked: ListRequest, env: Environment): Promise<KnownSecrets> {
  const request = (asked.terms ? undefined : unlessUsageError(() => inFolderOfChecks(asked, env))) ?? asked;
  const { project } = request;
  const terms = request.terms ?? unlessUsageError(() => readFiles(request, env));
  return gather({ project, env, quoted: recallQuoted(project, env) }, terms);
}

/** The secrets that are known now, and those that the list and the replies quote. */
export function gatherBacklogSecrets(state: BacklogState, base: string, env: Environment): Promise<KnownSecrets> {
  const { project, backlogId } = state.started;
  const quoted = readQuoted(backlogFolder(stateFolder(env), backlogId).quoted);
  const terms = unlessUsageError(() => readFiles(sourceOf(state), env));
  return gather({ project, env, quoted, startCommit: () => base }, terms);
}

/** Does something that reads a list. The message of a mistake may quote the list, so it is masked. */
export async function withMaskedMistakes<Value>(
  asked: ListRequest,
  env: Environment,
  action: () => Value | Promise<Value>,
): Promise<Value> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const message = (await gatherListSecrets(asked, env)).mask(error.message);
    // A new error, since the stack and the cause hold the secret too.
    throw message === error.message ? error : new UsageError(message);
  }
}

/** An id cannot be masked, since commands and workers name a task by it. */
export function refuseSecretIds(tasks: Task[], secrets: KnownSecrets): void {
  const secret = findSecretIn(
    tasks.map(({ id }) => id),
    secrets,
  );
  if (secret)
    throw new UsageError(`a task's id holds ${describeSecret(secret)}, and reports show ids. Give it another.`);
}

/** A command cannot be masked, and it goes into reports and to workers. This finds the secrets of files too. */
export function refuseSecretCommands(given: SettingsInput, tasks: Task[], secrets: KnownSecrets): void {
  const all = [given, ...tasks.flatMap(({ settings, done }) => (done ? [] : (settings ?? [])))];
  const commands = all.flatMap(({ verify, setup }) => [verify || [], setup ?? []].flat());
  const secret = findSecretIn(commands, secrets);
  if (secret) throw new UsageError(`a check or the setup command holds ${describeSecret(secret)}, ${STORES_SETTINGS}`);
}

/** As in the search of a run's work, a password that is a plain word does not count inside a name or a path. */
function findSecretIn(lines: string[], secrets: KnownSecrets): Secret | undefined {
  const text = lines.join('\n');
  return secrets.quotedIn(text).find(({ isCertain, value }) => isCertain && hideInText(text, [value]) !== text);
}

function describeSecret({ name }: Secret): string {
  return name === '' ? 'a secret' : `the value of ${name}`;
}

/** Where the settings cannot be read, the presets say which files hold secrets. */
async function gather(sources: SecretSources, terms: ResolvedTerms | undefined): Promise<KnownSecrets> {
  const secrets = gatherSecrets({
    ...sources,
    policy: terms && reloadPolicy(terms.policy),
    notSecret: terms?.settings.notSecret,
    more: terms && resolveDestinations(terms.notify, sources.env).secrets,
  });
  await secrets.search();
  return secrets;
}

function recallQuoted(project: string, env: Environment): Secret[] {
  return listBacklogFolders(stateFolder(env)).flatMap((folder) => {
    const quoted = readQuoted(folder.quoted);
    const [started] = quoted.length > 0 ? readJsonLines({ path: folder.journal, offset: 0 }) : [];
    return started?.project === project ? quoted : [];
  });
}
