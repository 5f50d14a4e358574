// A pull request's description is shared with people. Chaperone's part lies between two marks, and the first holds its
// digest, which shows whether anyone has edited it.
import { sha256 } from '../system/hash.js';
import type { Text } from './text.js';

/** In characters, on GitHub. */
const BODY_LIMIT = 65_536;

const OWN_PART = /<!-- chaperone (\w+) (\w+) -->([\s\S]*?)<!-- \/chaperone -->/;

/** A browser sends other line ends when a person saves the description. */
function digestOf(text: string): string {
  return sha256(text.replaceAll('\r', '').trim()).slice(0, 12);
}

export function markedBody({ title, body }: Text): string {
  return `<!-- chaperone ${digestOf(title)} ${digestOf(body)} -->\n\n${body.trim()}\n\n<!-- /chaperone -->`;
}

/** The fields to change. What a person has written stays. */
export function revise(now: Text, wanted: Text): { changes: Partial<Text>; warnings: string[] } {
  const [whole = now.body, ofTitle, ofBody, own = ''] = OWN_PART.exec(now.body) ?? [];
  const body = now.body.replace(whole, () => markedBody(wanted));
  const leave = (why: string): { changes: Partial<Text>; warnings: string[] } => ({
    changes: {},
    warnings: [`The title and the description stay as they are, since ${why}. To have it written anew, empty it.`],
  });
  if (whole.trim() !== '' && ofBody !== digestOf(own)) return leave("a person has edited the description's text");
  if (body.length > BODY_LIMIT) return leave('the description would grow too long');
  const isRetitled = ofTitle === digestOf(now.title) && now.title !== wanted.title;
  return { changes: { ...(isRetitled && { title: wanted.title }), ...(body !== now.body && { body }) }, warnings: [] };
}
