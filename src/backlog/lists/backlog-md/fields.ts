// The fields of a task's front matter, or of the project's configuration.
// Each is parsed only when it is asked for, since Backlog.md accepts `assignee: @ann`, which is no YAML.
import { parseDocument } from 'yaml';
import { asFields } from '../../../core/fields.js';
import { oneLine } from '../../../core/text.js';
import { fault, type Place } from '../item.js';
import { describeValue } from '../other-fields.js';

export interface YamlFields {
  keys: string[];
  get(key: string): unknown;
  text(key: string): string;
  /** Its items, or its only value. */
  list(key: string): string[];
  placeOf(key: string): Place;
}

const KEY = /^([\w-]+):(?:\s+|$)(.*)/;
/** YAML reads these as they stand, but for the quotes. They are most values, and the parser takes ten times as long. */
const SIMPLE = /^(?:'([^']*)'|"([^"\\]*)"|([\p{L}\p{N}][^:#]*))$/u;

/** `firstLine` is the number of the first of these lines in the file. */
export function readFields(file: string, lines: string[], firstLine: number): YamlFields {
  const entries = new Map<string, { line: number; lines: string[] }>();
  let current: string[] = [];
  for (const [index, text] of lines.entries()) {
    const [, key, rest = ''] = KEY.exec(text) ?? [];
    const line = firstLine + index;
    if (key !== undefined && entries.has(key)) throw fault({ file, line }, `duplicate key "${oneLine(key, 60)}"`);
    if (/^(?:<{7}|={7}|>{7})/.test(text)) throw fault({ file, line }, 'a merge conflict is left in this file');
    if (key === undefined) current.push(text);
    else {
      current = [rest];
      entries.set(key, { line, lines: current });
    }
  }
  const placeOf = (key: string): Place => ({ file, line: entries.get(key)?.line ?? 1 });
  const get = (key: string): unknown => parseValue(key, entries.get(key)?.lines ?? [], placeOf(key));
  return {
    keys: [...entries.keys()],
    get,
    text: (key) => describeValue(get(key)),
    list: (key) => [get(key)].flat().flatMap((item) => describeValue(item) || []),
    placeOf,
  };
}

/** Every scalar stays text, so that the id `3.10` is not taken for 3.1. */
function parseValue(key: string, [first = '', ...below]: string[], place: Place): unknown {
  const head = first.trim();
  if (below.length === 0 && ['', '[]', 'null', '~'].includes(head)) return undefined;
  const simple = below.length === 0 ? simpleValue(head) : undefined;
  if (simple !== undefined) return simple;
  const items = head === '' ? below.map((line) => simpleValue(/^ *- (.*)/.exec(line)?.[1] ?? '')) : [undefined];
  if (!items.includes(undefined)) return items;
  // A title that was typed by hand may hold a colon, or a # that is no comment.
  if (key === 'title' && below.length === 0 && /^[^'"]/.test(head)) return head;
  const document = parseDocument([`value: ${first}`, ...below].join('\n'), { schema: 'failsafe', logLevel: 'silent' });
  try {
    if (document.errors.length === 0) return asFields(document.toJS()).value;
  } catch (error) {
    // An alias without its anchor is found only here.
    if (!(error instanceof ReferenceError)) throw error;
  }
  throw fault(place, `${oneLine(key, 60)}: not valid YAML. Its text may need quotes`);
}

function simpleValue(text: string): string | undefined {
  const match = SIMPLE.exec(text.trim());
  return match?.[1] ?? match?.[2] ?? match?.[3];
}
