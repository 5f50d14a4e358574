import { postJson } from './http.js';
import { jsonPayload } from './message.js';
import type { Sender } from './sender.js';

export function webhookSender(url: string): Sender {
  return ({ notice, id, signal }) => postJson(url, jsonPayload(notice, id), signal);
}
