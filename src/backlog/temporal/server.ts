// The connection to a Temporal server.
import { readFileSync } from 'node:fs';
import type { ActivityClient, Connection, ConnectionOptions, TLSConfig } from '@temporalio/client';
import { SECOND } from '../../core/duration.js';
import { messageOf, UsageError } from '../../core/errors.js';
import type { Environment } from '../../core/layout.js';
import { oneLine } from '../../core/text.js';
import type { Fleet } from './fleet.js';
import { loadClient } from './packages.js';

const PATIENCE = 5 * SECOND;
/** gRPC's own pause between tries grows to two minutes. */
const CHANNEL = { 'grpc.max_reconnect_backoff_ms': 2 * SECOND };
const GRPC = { deadlineExceeded: 4, notFound: 5, permissionDenied: 7, unauthenticated: 16 };

export interface Server {
  connection: Connection;
  activities: ActivityClient;
  /** Makes a call that should be answered at once, and gives it up after a few seconds. */
  ask<Value>(call: () => Promise<Value>): Promise<Value>;
}

/** It connects at the first call, and again whenever it has to. */
export async function openServer(fleet: Fleet, env: Environment): Promise<Server> {
  const { Client, Connection } = await loadClient();
  const connection = Connection.lazy({ ...connectionOptions(fleet, env), channelArgs: CHANNEL });
  return {
    connection,
    activities: new Client({ connection, namespace: fleet.namespace }).activity,
    ask: (call) => connection.withDeadline(Date.now() + PATIENCE, call),
  };
}

export async function refuseUnreachable(fleet: Fleet, env: Environment): Promise<void> {
  const { address, namespace } = fleet;
  const { connection, ask } = await openServer(fleet, env);
  try {
    await ask(() => connection.workflowService.describeNamespace({ namespace }));
  } catch (error) {
    const { code } = error as { code?: number };
    const server = `the Temporal server at ${address}`;
    if (code === GRPC.notFound)
      throw new UsageError(`${server} has no namespace "${oneLine(namespace)}". Set TEMPORAL_NAMESPACE.`, {
        cause: error,
      });
    if (code === GRPC.permissionDenied || code === GRPC.unauthenticated)
      throw new UsageError(`${server} refuses this client. Check TEMPORAL_API_KEY and TEMPORAL_NAMESPACE.`, {
        cause: error,
      });
    const why = code === GRPC.deadlineExceeded ? 'it does not answer' : causeOf(error);
    throw new UsageError(`cannot reach ${server}: ${why}. Check that it runs, and the TEMPORAL_TLS variables.`, {
      cause: error,
    });
  } finally {
    await connection.close();
  }
}

/** From the variables that Temporal's own tools read. */
export function connectionOptions(
  { address }: Pick<Fleet, 'address'>,
  env: Environment,
): Pick<ConnectionOptions, 'address' | 'tls'> & { apiKey?: string } {
  const apiKey = env.TEMPORAL_API_KEY || undefined;
  const [crt, key] = [readPem('CLIENT_CERT', env), readPem('CLIENT_KEY', env)];
  if (!crt !== !key) throw new UsageError('TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH go together');
  const tls: TLSConfig = {
    serverNameOverride: env.TEMPORAL_TLS_SERVER_NAME || undefined,
    serverRootCACertificate: readPem('SERVER_CA_CERT', env),
    clientCertPair: crt && key && { crt, key },
  };
  const isImplied = [apiKey, ...Object.values(tls)].some(Boolean);
  const usesTls = env.TEMPORAL_TLS ? !/^(false|0)$/i.test(env.TEMPORAL_TLS) : isImplied;
  return { address, apiKey, tls: usesTls && tls };
}

function readPem(name: string, env: Environment): Buffer | undefined {
  const [data, path] = [env[`TEMPORAL_TLS_${name}_DATA`], env[`TEMPORAL_TLS_${name}_PATH`]];
  if (data) return Buffer.from(data);
  try {
    return path ? readFileSync(path) : undefined;
  } catch (error) {
    throw new UsageError(`TEMPORAL_TLS_${name}_PATH: ${messageOf(error)}`, { cause: error });
  }
}

/** The SDK wraps the error that says what happened. */
export function causeOf(error: unknown): string {
  return error instanceof Error && error.cause ? causeOf(error.cause) : oneLine(messageOf(error), 600);
}

/** The SDK's errors are told by name, as their classes are not imported. */
export function isError(error: unknown, name: string): error is Error {
  return error instanceof Error && error.name === name;
}
