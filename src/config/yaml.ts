import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type * as z from 'zod';
import { messageOf, UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { decodeText } from '../system/decode-text.js';
import { formatPath, type KeyPath } from './problem.js';
import { validate } from './validate.js';

const MAX_BYTES = 1024 * 1024;

export interface YamlFile<T> {
  value: T;
  text: string;
  /** The line of a key or an item; where it is missing, that of the nearest thing around it. */
  lineOf(keyPath: KeyPath): number;
}

export interface ParsedYaml extends YamlFile<unknown> {
  /** The offset in `text` at which a value without quotes ends. Undefined for any other value. */
  endOfPlain(keyPath: KeyPath): number | undefined;
}

/** Reads a file that a user wrote. Any fault is a UsageError that reads `file:line: cause`. */
export function readYaml<T>(path: string, bytes: Uint8Array, schema: z.ZodType<T>): YamlFile<T> {
  return conform(path, parseYaml(path, bytes), schema);
}

export function conform<T>(path: string, file: YamlFile<unknown>, schema: z.ZodType<T>): YamlFile<T> {
  const value = validate(file.value, schema, (keyPath, cause) => {
    const place = keyPath.length > 0 ? `${oneLine(formatPath(keyPath))}: ` : '';
    throw new UsageError(`${path}:${file.lineOf(keyPath)}: ${place}${cause}`);
  });
  return { ...file, value };
}

/** The plain data, for a file whose schema depends on what it holds. It is null where there are only comments. */
export function parseYaml(path: string, bytes: Uint8Array): ParsedYaml {
  if (bytes.length > MAX_BYTES) throw new UsageError(`${path}:1: the file is over the limit of 1 MB`);
  const text = decodeText(path, bytes);
  if (text.trim() === '') throw new UsageError(`${path}:1: the file is empty`);

  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const fault = (offset: number, cause: string): UsageError => new UsageError(`${path}:${lineAt(offset)}: ${cause}`);
  try {
    // The library's own search for duplicate keys is quadratic, and does not name the key.
    const options = { lineCounter, merge: true, prettyErrors: false, uniqueKeys: false, logLevel: 'error' } as const;
    const document = parseDocument(text, options);
    const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
    if (error) throw fault(error.pos[0], describeSyntax(error, text.split('\n')[lineAt(error.pos[0]) - 1] ?? ''));
    checkNodes(document, fault);
    return {
      value: document.toJS(),
      text,
      lineOf: (keyPath) => lineAt(offsetOf(document, keyPath)),
      endOfPlain: (keyPath) => endOfPlain(document, keyPath),
    };
  } catch (error) {
    // Aliases that multiply without bound, and nesting deeper than the stack, have no one line.
    throw error instanceof UsageError ? error : fault(0, oneLine(messageOf(error)));
  }
}

function describeSyntax({ code, message }: { code: string; message: string }, line: string): string {
  if (code === 'MULTIPLE_DOCS') return 'a second YAML document starts here; a file holds one';
  if (code === 'TAG_RESOLVE_FAILED') return 'text that starts with ! needs quotes';
  if (line.startsWith('```')) return 'a Markdown fence is no part of YAML; remove it';
  if (/:\u00a0/.test(line)) return 'a no-break space follows the colon; type a plain one';
  if (code === 'BLOCK_AS_IMPLICIT_KEY' && /: .*: /.test(line)) return 'text with a colon in it needs quotes';
  return `${oneLine(message)}${/[[{].*\$\{/.test(line) ? '; inside [ ] or { }, ${NAME} needs quotes' : ''}`;
}

function checkNodes(document: Document, fault: (offset: number, cause: string) => Error): void {
  const anchors = new Map<string, unknown>();
  visit(document, {
    Node(_key, node, ancestors) {
      if (isAlias(node)) {
        const target = anchors.get(node.source);
        if (!target) throw fault(startOf(node), 'no such anchor; text that starts with * needs quotes');
        if (ancestors.some((outer) => outer === target)) throw fault(startOf(node), 'this alias contains itself');
      } else if (node.anchor) anchors.set(node.anchor, node);
      if (!isMap(node)) return;
      const seen = new Set<string>();
      for (const { key } of node.items) {
        if (seen.has(nameOf(key))) throw fault(startOf(key), `duplicate key "${oneLine(nameOf(key), 60)}"`);
        seen.add(nameOf(key));
      }
    },
  });
}

function offsetOf(document: Document, keyPath: KeyPath): number {
  let node: unknown = document.contents;
  let offset = startOf(node);
  for (const step of keyPath) {
    const child = childOf(isAlias(node) ? node.resolve(document) : node, step);
    if (!child?.key) break;
    offset = startOf(child.key);
    node = child.value;
  }
  return offset;
}

function endOfPlain(document: Document, keyPath: KeyPath): number | undefined {
  const node = keyPath.reduce<unknown>((outer, step) => childOf(outer, step)?.value, document.contents);
  return isScalar(node) && node.type === 'PLAIN' ? node.range?.[1] : undefined;
}

function childOf(node: unknown, step: string | number): { key: unknown; value: unknown } | undefined {
  if (isSeq(node)) return { key: node.items[Number(step)], value: node.items[Number(step)] };
  if (!isMap(node)) return undefined;
  return (
    node.items.find(({ key }) => nameOf(key) === String(step)) ??
    node.items.find(({ key }) => nameOf(key).toLowerCase() === String(step).toLowerCase())
  );
}

function nameOf(key: unknown): string {
  return String(isScalar(key) ? key.value : key);
}

function startOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}
