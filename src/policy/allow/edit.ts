import { isDeepStrictEqual } from 'node:util';
import { isMap, parseDocument } from 'yaml';
import { parseYaml } from '../../config/yaml.js';
import type { NewRule } from '../../core/allow-rule.js';
import { UsageError } from '../../core/errors.js';
import { asFields } from '../../core/fields.js';
import { decodeKeepingLineEnds, encodeLike } from '../../system/decode-text.js';
import { unlessUsageError } from '../../system/unless-usage-error.js';
import { spliceFor } from './splice.js';

/**
 * A sound policy file with more entries in its `allow` list. Its comments, layout, encoding and line ends stay.
 * The result is read back, and must differ from the original by those entries alone.
 */
export function addAllowRules(path: string, bytes: Uint8Array, rules: NewRule[]): Buffer {
  // Copied through JSON, so that an alias no longer shares its list with the anchor.
  const expected = asFields(JSON.parse(JSON.stringify(parseYaml(path, bytes).value)));
  const root = keyNamed(expected, 'POLICIES');
  const lists = root ? asFields(expected[root]) : expected;
  const key = keyNamed(lists, 'allow') ?? keyNamed(lists, 'autoApprove') ?? 'allow';
  lists[key] = [...[lists[key] ?? []].flat(), ...rules.map((rule) => ({ [rule.key]: rule.pattern }))];

  const source = decodeKeepingLineEnds(path, bytes);
  const text = insertRules(source, root, key, rules);
  const edited = text === undefined ? undefined : encodeLike(bytes, text);
  const readBack = edited && unlessUsageError(() => parseYaml(path, edited).value);
  if (edited && isDeepStrictEqual(readBack, expected)) return edited;
  const shape = /[&*]\w|<</.test(source) ? 'a list with no anchor or alias' : 'a list';
  throw new UsageError(`${path}: its \`${key}\` cannot take more rules as it is written. Make it ${shape}.`);
}

/** The reader of policies forgives letter case. */
function keyNamed(fields: object, name: string): string | undefined {
  return Object.keys(fields).find((key) => key.toLowerCase() === name.toLowerCase());
}

function insertRules(source: string, root: string | undefined, key: string, rules: NewRule[]): string | undefined {
  // The parser knows no bare carriage return. The swap keeps every offset.
  const parsable = source.replace(/\r(?!\n)/g, '\n');
  const document = parseDocument(parsable, { merge: true, logLevel: 'silent' });
  const holder = root ? document.get(root, true) : document.contents;
  const splice = isMap(holder) ? spliceFor(parsable, holder, key, rules) : undefined;
  const lineBreak = /\r\n?|\n/.exec(source)?.[0] ?? '\n';
  return splice && source.slice(0, splice.start) + splice.text.replace(/\r?\n/g, lineBreak) + source.slice(splice.end);
}
