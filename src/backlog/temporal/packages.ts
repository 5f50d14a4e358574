// Loads Temporal's packages. They are optional for users, so every other file imports only their types.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { UsageError } from '../../core/errors.js';
import { tolerate } from '../../system/expected-errors.js';

type ClientPackage = typeof import('@temporalio/client');
type WorkerPackage = typeof import('@temporalio/worker');
type ActivityPackage = typeof import('@temporalio/activity');

const VERSIONS = '^1.28.0';

/** `from` is the file beside which the package is looked for. */
export async function loadClient(from: string = import.meta.url): Promise<ClientPackage> {
  return load(findPackage('client', ['client'], from));
}

/** The activity's context must come from the very copy of that package that the worker uses. */
export async function loadWorker(
  from: string = import.meta.url,
): Promise<WorkerPackage & Pick<ActivityPackage, 'Context'>> {
  const path = findPackage('worker', ['client', 'worker'], from);
  const { Context } = await load<ActivityPackage>(createRequire(path).resolve('@temporalio/activity'));
  return { ...(await load<WorkerPackage>(path)), Context };
}

/** As `require` would find it, since `import()` by name does not look in NODE_PATH. */
function findPackage(name: string, needed: string[], from: string): string {
  const path = tolerate(['MODULE_NOT_FOUND'], () => createRequire(from).resolve(`@temporalio/${name}`));
  if (path !== undefined) return path;
  const packages = needed.map((each) => `"@temporalio/${each}@${VERSIONS}"`).join(' ');
  throw new UsageError(
    `--temporal needs the package @temporalio/${name}. Install it beside Chaperone: npm install --global ${packages}`,
  );
}

async function load<Package>(path: string): Promise<Package> {
  return ((await import(pathToFileURL(path).href)) as { default: Package }).default;
}
