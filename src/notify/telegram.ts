import { SECOND } from '../core/duration.js';
import { asFields, asText, parseObject } from '../core/fields.js';
import { postJson } from './http.js';
import { plainText } from './message.js';
import type { Fault, Sender } from './sender.js';

const MAX_MESSAGE = 4096;

export function telegramSender(token: string, chatId: string, apiUrl = 'https://api.telegram.org'): Sender {
  const url = `${apiUrl.replace(/\/+$/, '')}/bot${token}/sendMessage`;
  return ({ notice, signal }) => {
    const text = plainText(notice, MAX_MESSAGE);
    // Without a parse mode nothing needs escaping, but Telegram still finds @names and /commands outside of code.
    const entities = [{ type: 'pre', offset: 0, length: text.length }];
    const payload = { chat_id: chatId, text, entities, link_preview_options: { is_disabled: true } };
    return postJson(url, payload, signal, explain);
  };
}

function explain(reply: string): Partial<Fault> {
  const { description, parameters } = parseObject(reply) ?? {};
  const seconds = asFields(parameters).retry_after;
  return { error: asText(description), retryAfter: typeof seconds === 'number' ? seconds * SECOND : undefined };
}
