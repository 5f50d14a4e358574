// The only way from Codex's app server to its executor: a WebSocket on loopback, joined to the executor's lines.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { createBearer } from '../agent/bearer.js';
import { asFields, asText, type Fields, parseObject } from '../core/fields.js';
import { readLines } from './rpc.js';

const REFUSED = -32000;

/** Decides on one request to the executor. It calls `settle` once: with a reason to refuse, or with nothing. */
export type Inspect = (method: string, params: Fields, settle: (refusal?: string) => void) => void;

/** Gives the request to start a process as the executor is to get it. */
type Amend = (start: Fields) => Fields;

export interface Relay {
  url: string;
  token: string;
  /** Call it before Codex is told the address. */
  join(executor: Duplex, inspect: Inspect, amend: Amend): void;
  close(): void;
}

export async function openRelay(onError: (error: unknown) => void): Promise<Relay> {
  const { token, isCarriedBy } = createBearer();
  const server = createServer({ noDelay: true }, (_request, response) => response.writeHead(404).end());
  const sockets = new WebSocketServer({ noServer: true });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function connect(socket: WebSocket, executor: Duplex, inspect: Inspect, amend: Amend): void {
    readLines(executor, (line) => socket.send(line));
    // The executor ends with its input, and the session ends with the executor.
    socket.on('error', () => {}).on('close', () => executor.end());
    socket.on('message', (data) => {
      const message = parseObject(String(data)) ?? {};
      const settle = (refusal?: string): void => {
        // What is sent on is what was inspected, and not the text that it was read from.
        if (refusal === undefined) executor.write(`${JSON.stringify(message)}\n`);
        else socket.send(JSON.stringify({ id: message.id, error: { code: REFUSED, message: refusal } }));
      };
      try {
        if (message.method === 'process/start') message.params = amend(asFields(message.params));
        inspect(asText(message.method) ?? '', asFields(message.params), settle);
      } catch (error) {
        // The request is left waiting, so it never runs.
        onError(error);
      }
    });
  }

  return {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    join(executor, inspect, amend): void {
      let isTaken = false;
      server.on('upgrade', (request, socket, head) => {
        if (isTaken || !isCarriedBy(request)) return void socket.destroy();
        isTaken = true;
        sockets.handleUpgrade(request, socket, head, (opened) => connect(opened, executor, inspect, amend));
      });
    },
    close(): void {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
