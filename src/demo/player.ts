import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Reply } from './replies.js';

/** What the script is shown of a request to the model. */
export interface ModelRequest {
  model: string;
  paidBy: 'key' | 'subscription';
  tools: string[];
  /** The JSON schema of each tool's input, by the tool's name. */
  schemas: Record<string, unknown>;
  /** The whole conversation, as text. */
  conversation: string;
  /** What was added since the model last spoke: prompts, tool results, feedback. */
  news: string;
}

export type Step<Answer = Reply> = Answer | ((request: ModelRequest) => Answer | Promise<Answer>);

export interface ScriptedModel {
  url: string;
  requests: ModelRequest[];
  close(): void;
}

/** One vendor's format of requests and answers. */
export interface Wire<Body, Answer> {
  path: RegExp;
  read(body: Body, incoming: IncomingMessage): ModelRequest;
  send(response: ServerResponse, reply: Answer | Reply, body: Body): Promise<void>;
}

/** Stands in for a model on loopback. Each request takes the next step, and the last one repeats. */
export async function playScript<Body, Answer extends Reply>(
  script: Step<Answer>[],
  wire: Wire<Body, Answer>,
): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.method !== 'POST' || !wire.path.test(incoming.url ?? '')) {
      response.writeHead(404).end();
      return;
    }
    const body = (await json(incoming)) as Body;
    const request = wire.read(body, incoming);
    // Requests without tools ask for titles and suggestions, which are no part of the story.
    await wire.send(response, request.tools.length > 0 ? await nextReply(request) : { text: 'Scripted' }, body);
  }

  function nextReply(request: ModelRequest): Reply | Promise<Reply> {
    const step = script[Math.min(requests.length, script.length - 1)];
    requests.push(request);
    return typeof step === 'function' ? step(request) : (step ?? {});
  }

  // The client sees a failure as a broken connection, as it would with the real API.
  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: Error) => response.destroy(error));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: (): void => server.close().closeAllConnections(),
  };
}

/** The words in messages and in the results of calls. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(textOf).join('\n');
  if (typeof value !== 'object' || value === null) return '';
  const { text, content, output } = value as Record<string, unknown>;
  return textOf(text ?? content ?? output);
}
