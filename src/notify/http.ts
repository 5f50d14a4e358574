import type { IncomingMessage } from 'node:http';
import { SECOND } from '../core/duration.js';
import type { Fault } from './sender.js';

const MAX_REPLY_LENGTH = 16 * 1024;

/**
 * Posts JSON, and rejects when there is no answer. Redirects are not followed: they would carry the notice elsewhere.
 * It avoids fetch, which refuses `user:password@` and can keep the process alive after an abort.
 */
export async function postJson(
  url: string,
  payload: object,
  signal: AbortSignal,
  explain: (reply: string) => Partial<Fault> = () => ({}),
): Promise<Fault | undefined> {
  const { request } = await (/^https:/i.test(url) ? import('node:https') : import('node:http'));
  const headers = { 'content-type': 'application/json', 'user-agent': 'chaperone', connection: 'close' };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: 'POST', headers, signal }, resolve).on('error', reject).end(JSON.stringify(payload));
  });
  const status = response.statusCode ?? 0;
  if (status >= 200 && status < 300) {
    response.destroy();
    return undefined;
  }
  const { error, retryAfter } = explain(await readStart(response));
  return {
    error: `HTTP ${status}${error ? ` (${error})` : ''}`,
    retryAfter: retryAfter ?? parseRetryAfter(response.headers['retry-after']),
  };
}

async function readStart(response: IncomingMessage): Promise<string> {
  let text = '';
  try {
    for await (const chunk of response.setEncoding('utf8')) {
      text += chunk;
      if (text.length > MAX_REPLY_LENGTH) break;
    }
  } catch (error) {
    // The status and the headers count even where the body breaks off.
    if (response.complete) throw error;
  }
  return text;
}

/** The header holds seconds or a date. */
function parseRetryAfter(header = ''): number | undefined {
  const wait = /^\d+(\.\d+)?$/.test(header) ? Number(header) * SECOND : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
