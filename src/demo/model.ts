import type { IncomingMessage } from 'node:http';
import { type ModelRequest, playScript, type ScriptedModel, type Step, textOf } from './player.js';
import { type Reply, sendReply } from './replies.js';

export type { ModelRequest, ScriptedModel, Step };

interface RequestBody {
  model: string;
  stream?: boolean;
  tools?: { name: string; input_schema?: unknown }[];
  messages: { role: string; content: unknown }[];
}

/** The vendor's own path, and that of Vertex. */
const MESSAGES_PATH = /(^\/v1\/messages|:(streamR|r)awPredict)(\?|$)/;

/** Plays the script as the Messages API. */
export function startScriptedModel(script: Step[]): Promise<ScriptedModel> {
  return playScript<RequestBody, Reply>(script, {
    path: MESSAGES_PATH,
    read: readRequest,
    send: (response, reply, { model, stream }) => sendReply(response, reply, { model, stream: stream === true }),
  });
}

function readRequest({ model, tools = [], messages }: RequestBody, { headers }: IncomingMessage): ModelRequest {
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
