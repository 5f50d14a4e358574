import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Reply, sendReply } from './replies.js';

/** What the script is shown of a request to the Messages API. */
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

export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

export interface ScriptedModel {
  url: string;
  requests: ModelRequest[];
  close(): void;
}

interface RequestBody {
  model: string;
  stream?: boolean;
  tools?: { name: string; input_schema?: unknown }[];
  messages: { role: string; content: unknown }[];
}

/** The vendor's own path, and that of Vertex. */
const MESSAGES_PATH = /(^\/v1\/messages|:(streamR|r)awPredict)(\?|$)/;

/** Stands in for the Messages API on loopback. Each request takes the next step, and the last one repeats. */
export async function startScriptedModel(script: Step[]): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.method !== 'POST' || !MESSAGES_PATH.test(incoming.url ?? '')) {
      response.writeHead(404).end();
      return;
    }
    const body = (await json(incoming)) as RequestBody;
    // Requests without tools ask for titles and suggestions, which are no part of the story.
    const reply = body.tools?.length ? await nextReply(readRequest(incoming, body)) : { text: 'Scripted' };
    await sendReply(response, reply, { model: body.model, stream: body.stream === true });
  }

  function nextReply(request: ModelRequest): Reply | Promise<Reply> {
    const step = script[Math.min(requests.length, script.length - 1)] ?? {};
    requests.push(request);
    return typeof step === 'function' ? step(request) : step;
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

function readRequest({ headers }: IncomingMessage, { model, tools = [], messages }: RequestBody): ModelRequest {
  const lastSpoken = messages.findLastIndex(({ role }) => role === 'assistant');
  return {
    model,
    paidBy: headers['x-api-key'] ? 'key' : 'subscription',
    tools: tools.map(({ name }) => name),
    schemas: Object.fromEntries(tools.map(({ name, input_schema }) => [name, input_schema])),
    conversation: textOf(messages),
    news: textOf(messages.slice(lastSpoken + 1)),
  };
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(textOf).join('\n');
  if (typeof value !== 'object' || value === null) return '';
  return textOf('text' in value ? value.text : 'content' in value ? value.content : '');
}
