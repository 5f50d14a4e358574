// What the readers of JSON lists share. Other tools write these files, so unknown keys are no fault.
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import * as z from 'zod';
import { formatPath, type KeyPath } from '../../config/problem.js';
import { lineFinder } from '../../core/line-finder.js';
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

// `JSON.parse` reads the values, since a list may have 16 MB. jsonc-parser's tree is built only when a line is asked for.

export function openJson(path: string, text: string): JsonFile {
  const value = parseJson(path, text);
  refuseDoubledKeys(path, text);
  let tree: Node | undefined;
  let lineAt: ((offset: number) => number) | undefined;
  return {
    value,
    placeOf(keyPath) {
      tree ??= parseTree(text);
      lineAt ??= lineFinder(text);
      return { file: path, line: lineAt(offsetOf(tree, keyPath)) };
    },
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
    const line = firstLine + lineFinder(text)(first.offset) - 1;
    throw fault({ file: path, line }, `not valid JSON: ${cause}`);
  }
}

/** `JSON.parse` keeps the last of two equal keys, so a lost `}, {` would swallow a task. The text is valid JSON. */
function refuseDoubledKeys(file: string, text: string): void {
  const scanner = createScanner(text, true);
  const objects: Set<string>[] = [];
  let previous = '';
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const mark = text[scanner.getTokenOffset()];
    if (mark === '{') objects.push(new Set());
    else if (mark === '}') objects.pop();
    else if (mark === '"') previous = scanner.getTokenValue();
    else if (mark === ':' && objects.at(-1)?.has(previous)) {
      throw fault({ file, line: scanner.getTokenStartLine() + 1 }, `duplicate key "${oneLine(previous, 60)}"`);
    } else if (mark === ':') objects.at(-1)?.add(previous);
  }
}

/** Where a key is missing, the nearest value around it stands in. */
function offsetOf(root: Node | undefined, keyPath: KeyPath): number {
  if (!root) return 0;
  return findNodeAtLocation(root, keyPath)?.offset ?? offsetOf(root, keyPath.slice(0, -1));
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
