// The scripted model as Codex hears it. Only tests and benchmarks import this folder, so it is not in the package.
import type { ServerResponse } from 'node:http';
import { type ModelRequest, playScript, type ScriptedModel, type Step, textOf } from '../player.js';
import { newId, openEventStream, type Reply, USUAL_USAGE } from '../replies.js';
import { type Item, itemsOf } from './calls.js';
import { translateError } from './errors.js';

export interface ResponsesReply extends Reply {
  /** Sent as they are, after the text and the calls. */
  items?: Item[];
  /** `cached` is counted on top of `input`. */
  usage?: { input: number; output: number; cached?: number };
  /** The stream starts, and ends with this error. */
  failed?: { code: string; message: string };
}

interface Tool {
  type: string;
  name?: string;
  parameters?: unknown;
  /** Those of a namespace. */
  tools?: Tool[];
}

interface RequestBody {
  model: string;
  tools?: Tool[];
  input: { type: string; role?: string; tools?: Tool[] }[];
}

/** Plays the script as the Responses API. */
export function startResponsesModel(script: Step<ResponsesReply>[]): Promise<ScriptedModel> {
  return playScript<RequestBody, ResponsesReply>(script, { path: /^\/v1\/responses(\?|$)/, read: readRequest, send });
}

/** A model in code mode is offered its tools in an item of the input. */
function toolsOf({ tools = [], input }: RequestBody): Tool[] {
  return [...tools, ...input.flatMap((item) => item.tools ?? [])].flatMap((tool) => tool.tools ?? [tool]);
}

function readRequest(body: RequestBody): ModelRequest {
  const schemas = Object.fromEntries(toolsOf(body).map(({ type, name = type, parameters }) => [name, parameters]));
  const lastSpoken = body.input.findLastIndex(({ type, role }) => role === 'assistant' || type.endsWith('_call'));
  return {
    model: body.model,
    paidBy: 'key',
    tools: Object.keys(schemas),
    schemas,
    conversation: textOf(body.input),
    news: textOf(body.input.slice(lastSpoken + 1)),
  };
}

async function send(response: ServerResponse, reply: ResponsesReply, body: RequestBody): Promise<void> {
  if (reply.error) {
    const { status, headers, error } = translateError(reply.error);
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify({ error }));
    return;
  }
  const inCodeMode = toolsOf(body).some(({ name }) => name === 'exec');
  const calls = [...itemsOf(reply.calls ?? [], inCodeMode), ...(reply.items ?? [])];
  const emit = openEventStream(response, reply.headers);
  const id = newId('resp');
  emit('response.created', { response: { id } });
  if (reply.fault === 'hang') return;
  if (reply.failed) emit('response.failed', { response: { id, error: reply.failed } });
  if (reply.failed || reply.fault === 'cut') return void response.end();

  if (reply.text !== undefined) {
    const message = { type: 'message', role: 'assistant', id: newId('msg') };
    emit('response.output_item.added', { item: { ...message, content: [] } });
    let text = '';
    for await (const delta of typeof reply.text === 'string' ? [reply.text] : reply.text) {
      if (response.destroyed) return;
      emit('response.output_text.delta', { item_id: message.id, delta });
      text += delta;
    }
    emit('response.output_item.done', { item: { ...message, content: [{ type: 'output_text', text }] } });
  }
  for (const item of calls) emit('response.output_item.done', { item: { call_id: newId('call'), ...item } });
  emit('response.completed', { response: { id, usage: usageOf(reply) } });
  response.end();
}

function usageOf({ usage = USUAL_USAGE }: ResponsesReply): object {
  const { input, output, cached = 0 } = usage;
  return {
    input_tokens: input + cached,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: input + cached + output,
  };
}
