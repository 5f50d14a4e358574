import { inheritable, withoutProviderKeys } from '../claude/environment.js';
import { readUserSettings } from '../claude/settings/read.js';
import { DEFAULT_TIMEOUT } from '../config/defaults.js';
import { UsageError } from '../core/errors.js';
import { omit } from '../core/layout.js';
import { MASKED } from '../core/mask.js';
import { killMarkedProcesses, marked } from '../runs/processes.js';
import { gatherSecrets } from '../runs/secrets.js';
import { withTimeLimit } from '../system/time-limit.js';
import type { Checker, CheckSite } from './checker.js';
import { createChecker } from './checker.js';
import { withSandbox } from './sandbox.js';
import type { CheckHost, CheckTerms } from './terms.js';

/** Lends a checker like a run's own, outside any run, and then ends what its commands left running. */
export async function withChecker<Value>(
  terms: CheckTerms,
  { owner, workspace }: Pick<CheckSite, 'owner' | 'workspace'>,
  host: CheckHost,
  work: (checker: Checker) => Promise<Value>,
): Promise<Value> {
  const { checks, settings, project, secretVariables } = terms;
  if ([...checks, settings.setup].some((command) => command?.includes(MASKED))) {
    throw new UsageError('a check or the setup command held a secret, which is never stored, so it cannot run again');
  }
  const agentEnv = readUserSettings({ folder: project, env: host.env, args: settings.claudeArg }).env;
  const inherited = omit(withoutProviderKeys(inheritable(host.env), agentEnv), (name) =>
    secretVariables.includes(name),
  );
  const env = marked(inherited, 'RUN', owner);
  const secrets = secretVariables.flatMap((name) => host.env[name] ?? []);
  const { mask, reread } = gatherSecrets({ project, workspace }, host.env, secrets);

  host.signal?.throwIfAborted();
  try {
    const limit = { limitMs: settings.timeout ?? DEFAULT_TIMEOUT, signal: host.signal };
    const value = await withTimeLimit(limit, (signal) =>
      withSandbox(terms, { workspace, state: owner.state, env }, host, (sandbox) =>
        // The setup command may write a `.env` for the checks that follow it.
        work(createChecker(terms, { workspace, owner, env, mask, signal, sandbox, onSpawn: reread })),
      ),
    );
    host.signal?.throwIfAborted();
    return value;
  } finally {
    await killMarkedProcesses('RUN', owner, []);
  }
}
