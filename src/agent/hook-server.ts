import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Fields } from '../core/fields.js';
import { parseObject } from '../core/fields.js';
import { createBearer } from './bearer.js';

const PAYLOAD_LIMIT = 32 * 1024 * 1024;

export interface HookRequest {
  event: string;
  /** The payload, or why it cannot be read. */
  payload: Fields | string;
  respond(output: Fields): void;
  /** Calls back if the agent stops waiting before the response. */
  onWithdrawn(listener: () => void): void;
}

export interface HookServer {
  url: string;
  token: string;
  close(): void;
}

export async function startHookServer(
  onHook: (hook: HookRequest) => void,
  onError: (error: unknown) => void,
): Promise<HookServer> {
  const { token, isCarriedBy } = createBearer();
  const server = createServer({ keepAliveTimeout: 0, noDelay: true }, (request, response) => {
    if (request.method !== 'POST' || !isCarriedBy(request)) {
      response.writeHead(401, { connection: 'close' }).end();
      return;
    }
    readPayload(request, (payload) => {
      try {
        onHook(toHook(request, response, payload));
      } catch (error) {
        // The hook is left waiting, so its call never runs.
        onError(error);
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    close: (): void => server.close().closeAllConnections(),
  };
}

function readPayload(request: IncomingMessage, done: (payload: HookRequest['payload']) => void): void {
  let chunks: Buffer[] = [];
  let size = 0;
  request.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > PAYLOAD_LIMIT) chunks = [];
    else chunks.push(chunk);
  });
  request.on('error', () => {});
  request.on('end', () => {
    if (size > PAYLOAD_LIMIT) done('it is over the limit of 32 MB');
    else done(parseObject(Buffer.concat(chunks).toString()) ?? 'it is not a JSON object');
  });
}

function toHook(request: IncomingMessage, response: ServerResponse, payload: HookRequest['payload']): HookRequest {
  return {
    event: request.url?.slice(1) ?? '',
    payload,
    respond(output): void {
      const body = JSON.stringify(output);
      response.writeHead(200, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) });
      response.end(body);
    },
    onWithdrawn(listener): void {
      response.once('close', () => response.writableEnded || listener());
    },
  };
}
