import { adaptersOf } from '../agents/adapters.js';
import { DEFAULT_TIMEOUT } from '../config/defaults.js';
import { stateFolder } from '../config/folders.js';
import { environmentIn } from '../copies/copy.js';
import { type Furnished, type Furnishing, furnishWorktree } from '../copies/worktree.js';
import { UsageError } from '../core/errors.js';
import { type Environment, omit } from '../core/layout.js';
import { MASKED } from '../core/mask.js';
import { reloadPolicy } from '../policy/load.js';
import { killMarkedProcesses, marked } from '../runs/processes.js';
import { gatherSecrets, type KnownSecrets } from '../secrets/known.js';
import { withTimeLimit } from '../system/time-limit.js';
import type { Checker, CheckSite } from './checker.js';
import { createChecker } from './checker.js';
import { withSandbox } from './sandbox.js';
import type { CheckHost, CheckTerms } from './terms.js';

/** Lends a checker like a run's own, outside any run, and then ends what its commands left running. */
export async function withChecker<Value>(
  terms: CheckTerms,
  { owner, workspace, worktree }: Pick<CheckSite, 'owner' | 'workspace' | 'worktree'>,
  host: CheckHost,
  work: (checker: Checker) => Promise<Value>,
): Promise<Value> {
  const { checks, settings } = terms;
  if ([...checks, settings.setup].some((command) => command?.includes(MASKED))) {
    throw new UsageError('a check or the setup command held a secret, which is never stored, so it cannot run again');
  }
  const inherited = await environmentOf(terms, host);
  const env = marked(worktree ? environmentIn(worktree, inherited) : inherited, 'RUN', owner);
  const onInstall = (command: string): void => host.onProgress?.(`Installing the dependencies: ${command}`);
  const { mask, reread } = await gatherSecretsFor(terms, host, workspace);

  host.signal?.throwIfAborted();
  try {
    const limit = { limitMs: settings.timeout ?? DEFAULT_TIMEOUT, signal: host.signal };
    const value = await withTimeLimit(limit, (signal) =>
      withSandbox(terms, { workspace, state: owner.state, env }, host, (sandbox) =>
        // The setup command may write a `.env` for the checks that follow it.
        work(
          createChecker(terms, { workspace, worktree, owner, env, mask, signal, sandbox, onSpawn: reread, onInstall }),
        ),
      ),
    );
    host.signal?.throwIfAborted();
    return value;
  } finally {
    await killMarkedProcesses('RUN', owner, []);
  }
}

export async function gatherSecretsFor(
  terms: CheckTerms,
  { env, quoted }: CheckHost,
  workspace?: string,
): Promise<KnownSecrets> {
  const { project, settings, secretVariables } = terms;
  const more = secretVariables.flatMap((name) => env[name] ?? []);
  const policy = reloadPolicy(terms.policy);
  const secrets = gatherSecrets({ project, workspace, env, policy, more, quoted, notSecret: settings.notSecret });
  await secrets.search();
  return secrets;
}

/** Gives a worktree what the checks have in the user's checkout. */
export async function furnishFor(
  terms: CheckTerms,
  place: Pick<Furnishing, 'checkout' | 'root' | 'task'>,
  host: CheckHost,
): Promise<Furnished> {
  const { prefix, checks, settings } = terms;
  const env = await environmentOf(terms, host);
  return furnishWorktree({
    ...place,
    prefix,
    checks,
    setup: settings.setup,
    env,
    state: stateFolder(host.env),
    signal: host.signal,
  });
}

async function environmentOf(
  { project, settings, secretVariables }: CheckTerms,
  { env }: CheckHost,
): Promise<Environment> {
  const adapters = await adaptersOf(settings);
  const left = adapters.reduce((given, adapter) => adapter.environmentOfChecks(given, { settings, project, env }), env);
  return omit(left, (name) => secretVariables.includes(name));
}
