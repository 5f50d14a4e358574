// Temporal's packages are optional, so the build cannot see their types. These are the parts that Chaperone uses.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { UsageError } from '../../core/errors.js';
import { attempt } from '../../system/attempt.js';

export interface ConnectionOptions {
  address: string;
  apiKey?: string;
  tls?: false | TlsOptions;
}

export interface TlsOptions {
  serverNameOverride?: string;
  serverRootCACertificate?: Buffer;
  clientCertPair?: { crt: Buffer; key: Buffer };
}

export interface Connection {
  workflowService: { describeNamespace(request: { namespace: string }): Promise<unknown> };
  withDeadline<Value>(deadline: number, call: () => Promise<Value>): Promise<Value>;
  withAbortSignal<Value>(signal: AbortSignal, call: () => Promise<Value>): Promise<Value>;
  close(): Promise<void>;
}

/** Times are in milliseconds. */
interface ActivityOptions {
  id: string;
  taskQueue: string;
  args: [unknown];
  retry: { maximumAttempts: number };
  startToCloseTimeout?: number;
  scheduleToCloseTimeout?: number;
  heartbeatTimeout?: number;
  idConflictPolicy?: 'USE_EXISTING';
  idReusePolicy?: 'REJECT_DUPLICATE';
}

interface ActivityHandle {
  result(): Promise<unknown>;
  describe(options?: { includeHeartbeatDetails: boolean }): Promise<{
    lastWorkerIdentity?: string;
    getHeartbeatDetails(): Promise<unknown>;
  }>;
  cancel(reason: string): Promise<void>;
}

export interface Activities {
  start(name: string, options: ActivityOptions): Promise<ActivityHandle>;
  getHandle(id: string): ActivityHandle;
}

export interface ActivityContext {
  cancellationSignal: AbortSignal;
  heartbeat(details: unknown): void;
}

interface WorkerOptions {
  connection: unknown;
  namespace: string;
  taskQueue: string;
  identity: string;
  activities: Record<string, (input: unknown) => Promise<unknown>>;
  maxConcurrentActivityTaskExecutions?: number;
  maxHeartbeatThrottleInterval?: number;
  shutdownGraceTime?: number;
}

export interface Worker {
  /** Resolves after `shutdown`, once the activities have ended. */
  run(): Promise<void>;
  shutdown(): void;
  getState(): string;
}

interface Packages {
  client: {
    Connection: { lazy(options: ConnectionOptions & { channelArgs: Record<string, number> }): Connection };
    Client: new (options: { connection: Connection; namespace: string }) => { activity: Activities };
  };
  worker: {
    Runtime: { install(options: { shutdownSignals: []; logger: unknown; telemetryOptions: object }): unknown };
    DefaultLogger: new (level: 'ERROR', write: (entry: { message: string }) => void) => unknown;
    NativeConnection: { connect(options: ConnectionOptions): Promise<{ close(): Promise<void> }> };
    Worker: { create(options: WorkerOptions): Promise<Worker> };
  };
  activity: { Context: { current(): ActivityContext } };
}

const VERSIONS = '^1.28.0';

export function loadClient(): Promise<Packages['client']> {
  return load<'client'>(findPackage('client', ['client']));
}

/** The activity's context must come from the very copy of that package that the worker uses. */
export async function loadWorker(): Promise<Packages['worker'] & Packages['activity']> {
  const path = findPackage('worker', ['client', 'worker']);
  const { Context } = await load<'activity'>(createRequire(path).resolve('@temporalio/activity'));
  return { ...(await load<'worker'>(path)), Context };
}

/** As `require` would find it, since `import()` by name does not look in NODE_PATH. */
function findPackage(name: keyof Packages, needed: string[]): string {
  const path = attempt(() => createRequire(import.meta.url).resolve(`@temporalio/${name}`));
  if (path !== undefined) return path;
  const packages = needed.map((each) => `"@temporalio/${each}@${VERSIONS}"`).join(' ');
  throw new UsageError(
    `--temporal needs the package @temporalio/${name}. Install it beside Chaperone: npm install --global ${packages}`,
  );
}

async function load<Name extends keyof Packages>(path: string): Promise<Packages[Name]> {
  return ((await import(pathToFileURL(path).href)) as { default: Packages[Name] }).default;
}
