import { clip, oneLine } from '../core/text.js';
import { postJson } from './http.js';
import { plainText } from './message.js';
import type { Sender } from './sender.js';

/** Slack refuses a section with more text than this. */
const MAX_SECTION = 3000;

export function slackSender(url: string): Sender {
  return ({ notice, signal }) => {
    const text = escapeMarkup(plainText(notice, MAX_SECTION));
    const payload = {
      text: escapeMarkup(oneLine(notice.title, 300)),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
      blocks: sections(text).map((part) => ({
        type: 'section',
        text: { type: 'plain_text', text: part, emoji: false },
      })),
    };
    return postJson(url, payload, signal, (reply) => ({
      error: /^[a-z_]+$/.test(reply) ? clip(reply, 60) : undefined,
    }));
  };
}

/** Mentions and links are written between angle brackets. */
function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Escaping can take the text past one section. It is split between characters, never inside an escape. */
function sections(text: string): string[] {
  const parts = [''];
  for (const [character] of text.matchAll(/&\w+;|./gsu)) {
    const last = parts.pop() ?? '';
    parts.push(...(last.length + character.length > MAX_SECTION ? [last, character] : [last + character]));
  }
  return parts;
}
