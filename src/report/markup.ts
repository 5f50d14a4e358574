import stripAnsi from 'strip-ansi';
import { printable } from '../core/text.js';

/** HTML or XML that is safe as it stands. */
export interface Markup {
  readonly source: string;
}

type Content = Markup | string | number | false | null | undefined | Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
// XML has no way to write a lone surrogate, U+FFFE or U+FFFF.
const NEEDS_ESCAPE = /[&<>"'\p{Surrogate}\ufffe\uffff]/gu;

/** A template tag that escapes every value but markup, so that text cannot be let through by oversight. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { source: parts.map((part, index) => part + write(values[index])).join('') };
}

function write(content: Content): string {
  if (content === false || content === null || content === undefined) return '';
  if (Array.isArray(content)) return content.map(write).join('');
  if (typeof content === 'object') return content.source;
  return printable(stripAnsi(String(content))).replace(NEEDS_ESCAPE, (found) => ENTITIES[found] ?? '\ufffd');
}
