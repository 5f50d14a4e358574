// JSON-RPC with Codex's app server, one message on each line.

import type { Readable, Writable } from 'node:stream';
import { asFields, asText, type Fields, parseObject } from '../core/fields.js';

const NOT_SUPPORTED = { code: -32601, message: 'Nobody is here to answer this.' };

/** Codex has refused a request. */
export class RpcError extends Error {}

export interface Rpc {
  /** It never settles if Codex ends first. That end is heard as the process's exit. */
  ask(method: string, params: Fields): Promise<Fields>;
  notify(method: string): void;
}

export interface RpcListener {
  onNotification(method: string, params: Fields): void;
  /** Gives undefined for a request that it does not know. */
  onRequest(method: string, params: Fields): Fields | undefined;
  onError(error: unknown): void;
}

export function openRpc(input: Readable, output: Writable, listener: RpcListener): Rpc {
  const waiting = new Map<unknown, (reply: Fields) => void>();
  let requests = 0;
  const send = (message: Fields): void => void output.write(`${JSON.stringify(message)}\n`);
  // A process that has ended takes no more input, and its exit says why.
  output.on('error', () => {});

  function receive(message: Fields): void {
    const { id } = message;
    const [method, params] = [asText(message.method), asFields(message.params)];
    if (method === undefined) {
      waiting.get(id)?.(message);
      waiting.delete(id);
    } else if (id === undefined) {
      listener.onNotification(method, params);
    } else {
      const result = listener.onRequest(method, params);
      send(result ? { id, result } : { id, error: NOT_SUPPORTED });
    }
  }

  readLines(input, (line) => {
    try {
      receive(parseObject(line) ?? {});
    } catch (error) {
      listener.onError(error);
    }
  });

  return {
    notify: (method) => send({ method }),
    async ask(method, params): Promise<Fields> {
      const id = ++requests;
      send({ id, method, params });
      const { result, error } = await new Promise<Fields>((resolve) => waiting.set(id, resolve));
      if (error) throw new RpcError(`${method}: ${asText(asFields(error).message)}`);
      return asFields(result);
    },
  };
}

/** Gives a refusal as a value, for a request that Codex has ordinary reasons to refuse. */
export async function tryAsking(rpc: Rpc, method: string, params: Fields): Promise<Fields | RpcError> {
  try {
    return await rpc.ask(method, params);
  } catch (error) {
    if (error instanceof RpcError) return error;
    throw error;
  }
}

/** Only a line feed ends a line. Some releases of `readline` also break at U+2028, which JSON may hold as it is. */
export function readLines(input: Readable, onLine: (line: string) => void): void {
  let rest = '';
  input.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) onLine(line);
  });
}
