import { join } from 'node:path';
import { adaptersOf } from '../agents/adapters.js';
import { UsageError } from '../core/errors.js';
import { describeRefusal, joinFootprints } from '../core/sandbox.js';
import { newRunId } from '../journal/folders.js';
import { reloadPolicy } from '../policy/load.js';
import type { Sandbox } from '../sandbox/open.js';
import { openSandbox } from '../sandbox/open.js';
import type { SandboxTerms } from '../sandbox/terms.js';
import { SandboxUnavailable } from '../sandbox/unavailable.js';
import { usesSandbox } from './choose-sandbox.js';
import type { CheckHost, CheckTerms } from './terms.js';

/** In the state folder: one folder for each sandbox that belongs to no run. */
const SANDBOXES = 'sandboxes';

/** Lends a sandbox like a run's own, if the settings ask for one. If they require one and there is none, nothing runs. */
export async function withSandbox<Value>(
  { settings, project, protect, registries, policy: stored }: CheckTerms,
  site: Pick<SandboxTerms, 'workspace' | 'state' | 'env'>,
  { onProgress }: CheckHost,
  work: (sandbox: Sandbox | undefined) => Promise<Value>,
): Promise<Value> {
  if (!(await usesSandbox(settings, site.env, project))) return work(undefined);
  const policy = reloadPolicy(stored);
  const hidden = settings.hidden === undefined ? [] : [settings.hidden];
  const agent = joinFootprints((await adaptersOf(settings)).map((adapter) => adapter.footprint(settings, site)));
  const terms = { ...site, project, policy, settings, protect, registries, hidden, agent };
  try {
    const own = join(site.state, SANDBOXES, newRunId());
    const sandbox = await openSandbox(terms, own, (refused) => onProgress?.(describeRefusal(refused)));
    try {
      await sandbox.ready;
      return await work(sandbox);
    } finally {
      await sandbox.close();
    }
  } catch (error) {
    if (!(error instanceof SandboxUnavailable)) throw error;
    throw new UsageError(`the checks need the sandbox. ${error.message}`, { cause: error });
  }
}
