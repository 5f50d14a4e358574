// The fields in which a story or a task names what it waits for.
import * as z from 'zod';
import type { KeyPath } from '../../config/problem.js';
import type { Fields } from '../../core/fields.js';
import { type Need, needsOf } from './item.js';
import { anyId, expectAt, type JsonFile } from './json.js';

export const NEED_FIELDS = ['dependencies', 'dependsOn', 'depends_on', 'depends', 'deps', 'blockedBy', 'blocked_by'];

const ids = z.union(
  [
    z.array(anyId),
    z.string().transform((text) => text.split(',').flatMap((id) => (/^\s*(?:none)?\s*$/i.test(id) ? [] : id.trim()))),
    z.number().transform((id) => [String(id)]),
  ],
  'expected a list of ids',
);

/** `row` is the value at `keyPath`. */
export function readNeeds(file: JsonFile, keyPath: KeyPath, row: Fields): Need[] {
  return NEED_FIELDS.filter((key) => row[key] !== undefined && row[key] !== null).flatMap((key) =>
    needsOf(expectAt(file, [...keyPath, key], ids), `its \`${key}\` ${key === 'dependencies' ? 'name' : 'names'} it`),
  );
}
