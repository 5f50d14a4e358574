// What the readers of JSON lists share. Other tools write these files, so unknown keys are passed over.
import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import * as z from 'zod';
import { formatPath, type KeyPath } from '../../config/problem.js';
import { oneLine } from '../../core/text.js';
import { fault, type Place } from './item.js';

export interface JsonFile {
  value: unknown;
  placeOf(keyPath: KeyPath): Place;
}

export const anyId = z
  .union([z.string().regex(/\S/), z.number()], 'expected text or a number')
  .transform((id) => String(id).trim());
export const anyText = z.string().nullish();
/** Text, or a list of it. */
export const anyLines = z.union([z.string(), z.array(z.string())], 'expected text or a list of it').nullish();

// `JSON.parse` reads the values, since a list may have 16 MB. jsonc-parser is asked only for the line of a fault.

export function openJson(path: string, text: string): JsonFile {
  return {
    value: parseJson(path, text),
    placeOf: (keyPath) => ({ file: path, line: lineAt(text, offsetOf(parseTree(text), keyPath)) }),
  };
}

export function parseJson(path: string, text: string, firstLine = 1): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const faults: ParseError[] = [];
    parseTree(text.trimEnd(), faults, { disallowComments: true });
    const [first] = faults;
    if (!first) throw error;
    // The library's names are like `CommaExpected`.
    const cause = printParseErrorCode(first.error)
      .replace(/\B(?=[A-Z])/g, ' ')
      .toLowerCase();
    throw fault({ file: path, line: firstLine + lineAt(text, first.offset) - 1 }, `not valid JSON: ${cause}`);
  }
}

/** Where a key is missing, the nearest value around it stands in. */
function offsetOf(root: Node | undefined, keyPath: KeyPath): number {
  if (!root) return 0;
  return findNodeAtLocation(root, keyPath)?.offset ?? offsetOf(root, keyPath.slice(0, -1));
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** The value at `keyPath`, as the schema reads it. */
export function expectAt<Value>(file: JsonFile, keyPath: KeyPath, schema: z.ZodType<Value>): Value {
  const value = keyPath.reduce((outer, key) => (outer as Record<string, unknown> | undefined)?.[key], file.value);
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const path = [...keyPath, ...((issue?.path ?? []) as KeyPath)];
  const cause = issue?.message.replace(/^Invalid input: /, '').replace('received undefined', 'got nothing');
  throw fault(file.placeOf(path), `${oneLine(formatPath(path))}: ${cause}`);
}
