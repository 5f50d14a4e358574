// The fields of a row that its reader has no use for. Any of them may hold words for the agent.
import type { Fields } from '../../core/fields.js';
import { section } from './item.js';

const TIMESTAMP = /^\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|[+-][\d:]+)?)?$/;
/** No tool nests this deep, and the stack has an end. */
const MOST_DEPTH = 30;

/** One labelled part for each field that says something, but for those in `known`. */
export function describeOtherFields(row: Fields, known: readonly string[]): string[] {
  return Object.entries(row).flatMap(([key, value]) => {
    const saysNothing = !value || (typeof value === 'string' && TIMESTAMP.test(value));
    return saysNothing || known.includes(key) ? [] : section(labelOf(key), describeValue(value)) || [];
  });
}

/** Lists and mappings become bullets. */
export function describeValue(value: unknown, depth = 0): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'object') return String(value).trim();
  if (depth > MOST_DEPTH) return '…';
  const bullets = Object.entries(value).flatMap(([key, inner]) => {
    const text = describeValue(inner, depth + 1).replaceAll('\n', '\n  ');
    if (text === '') return [];
    return Array.isArray(value) ? `- ${text}` : `- ${key}:${typeof inner === 'object' ? '\n  ' : ' '}${text}`;
  });
  return bullets.join('\n');
}

/** `technicalNotes` and `technical_notes` are "Technical notes". */
function labelOf(key: string): string {
  const words = key.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').trim();
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}
