// Untrusted text as Markdown that makes no link, image or markup.
import { clip } from '../core/text.js';
import { inert, inertLine } from './inert.js';

export const BLOCK_LIMIT = 8000;
export const PROSE_LIMIT = 300;

export function prose(text: string): string {
  return proseWithin(text, PROSE_LIMIT);
}

export function proseWithin(text: string, limit: number): string {
  return inertLine(text, limit)
    .replace(/[\\`*_[\]<>&|~#$]|:(?=\/\/)|(?<=www)\.|^[-+]|(?<=^\d+)[.)]/gi, '\\$&')
    .replaceAll('@', '@<!-- -->');
}

export function code(text: string): string {
  const line = inertLine(text) || ' ';
  const ticks = fenceFor(line, 1);
  return line.includes('`') ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export function block(text: string | null): string {
  const body = clip(inert(text ?? '').trimEnd(), BLOCK_LIMIT);
  const fence = fenceFor(body, 3);
  return body && `${fence}text\n${body}\n${fence}`;
}

/** Longer than any run of backticks in the text, which therefore cannot close it. */
function fenceFor(text: string, shortest: number): string {
  return '`'.repeat(Math.max(shortest, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
}
