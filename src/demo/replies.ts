import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Call } from '../core/call.js';

/** What the scripted model answers to one request. */
export interface Reply {
  /** Given in pieces, it is streamed as they come. */
  text?: string | AsyncIterable<string>;
  calls?: Call[];
  usage?: { input: number; output: number };
  /** Sent with a streamed answer. */
  headers?: Record<string, string>;
  error?: { status: number; type: string; message: string; headers?: Record<string, string> };
  /** The stream starts, and then stays silent for ever or breaks off. */
  fault?: 'hang' | 'cut';
}

export const USUAL_USAGE = { input: 100, output: 20 };

export function bash(command: string, more: Record<string, unknown> = {}): Reply {
  return { calls: [{ tool: 'Bash', input: { command, ...more } }] };
}

interface Form {
  model: string;
  stream: boolean;
}

export async function sendReply(response: ServerResponse, reply: Reply, form: Form): Promise<void> {
  if (reply.error) {
    const { status, type, message, headers } = reply.error;
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(JSON.stringify({ type: 'error', error: { type, message } }));
  } else if (form.stream) {
    await streamMessage(response, reply, form.model);
  } else if (reply.fault === 'cut') {
    response.destroy();
  } else if (reply.fault !== 'hang') {
    const text = typeof reply.text === 'string' ? [{ type: 'text', text: reply.text }] : [];
    const content = [...text, ...(reply.calls ?? []).map(toolUse)];
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ...emptyMessage(reply, form.model), content, stop_reason: stopReason(reply) }));
  }
}

/** Gives the function that sends one event. */
export function openEventStream(
  response: ServerResponse,
  headers?: Record<string, string>,
): (type: string, fields?: object) => void {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  return (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
}

async function streamMessage(response: ServerResponse, reply: Reply, model: string): Promise<void> {
  const send = openEventStream(response, reply.headers);
  const message = emptyMessage(reply, model);
  send('message_start', { message });
  if (reply.fault === 'cut') response.socket?.end();
  if (reply.fault) return;

  let index = 0;
  if (reply.text !== undefined) {
    send('content_block_start', { index, content_block: { type: 'text', text: '' } });
    for await (const text of typeof reply.text === 'string' ? [reply.text] : reply.text) {
      if (response.destroyed) return;
      send('content_block_delta', { index, delta: { type: 'text_delta', text } });
    }
    send('content_block_stop', { index: index++ });
  }
  for (const call of reply.calls ?? []) {
    send('content_block_start', { index, content_block: { ...toolUse(call), input: {} } });
    send('content_block_delta', {
      index,
      delta: { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
    });
    send('content_block_stop', { index: index++ });
  }
  send('message_delta', { delta: { stop_reason: stopReason(reply), stop_sequence: null }, usage: message.usage });
  send('message_stop');
  response.end();
}

function emptyMessage({ usage = USUAL_USAGE }: Reply, model: string): Record<string, unknown> {
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage: { input_tokens: usage.input, output_tokens: usage.output },
  };
}

function toolUse({ tool, input }: Call): object {
  return { type: 'tool_use', id: newId('toolu'), name: tool, input };
}

function stopReason({ calls }: Reply): string {
  return calls?.length ? 'tool_use' : 'end_turn';
}

export function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}

export function writeFiles(files: Record<string, string>): Reply {
  return bash(
    Object.entries(files)
      .map(([name, text]) => `cat > ${name} <<'END'\n${text}END`)
      .join('\n'),
  );
}
