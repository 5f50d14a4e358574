// The fields in which a story or a task names what it waits for.
import * as z from 'zod';
import type { KeyPath } from '../../config/problem.js';
import type { Fields } from '../../core/fields.js';
import { type Need, needsOf } from './item.js';
import { anyId, expectAt, type JsonFile } from './json.js';

export const NEED_FIELDS = [
  'dependencies',
  'dependsOn',
  'depends_on',
  'depends',
  'deps',
  'blockedBy',
  'blocked_by',
  'needs',
];

const ids = z.union(
  [z.array(anyId), z.string().transform(splitIds), z.number().transform((id) => [String(id)])],
  'expected a list of ids',
);

/** `row` is the value at `keyPath`. */
export function readNeeds(file: JsonFile, keyPath: KeyPath, row: Fields): Need[] {
  return NEED_FIELDS.filter((key) => row[key] !== undefined && row[key] !== null).flatMap((key) =>
    needsIn(key, expectAt(file, [...keyPath, key], ids)),
  );
}

export function needsIn(key: string, named: string[]): Need[] {
  return needsOf(named, `its \`${key}\` ${/^(?:dependencies|deps|needs)$/.test(key) ? 'name' : 'names'} it`);
}

export function splitIds(text: string): string[] {
  return text.split(',').flatMap((id) => (/^\s*(?:none)?\s*$/i.test(id) ? [] : id.trim()));
}
