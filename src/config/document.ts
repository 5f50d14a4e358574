import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { messageOf, UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { checkSize, decodeText } from './files.js';

export type KeyPath = (string | number)[];

export interface YamlDocument {
  data: unknown;
  text: string;
  /** The line of a key or a list item; where it is missing, the line of what should hold it. */
  lineOf(keyPath: KeyPath): number;
}

type Refuse = (offset: number, cause: string) => never;

/** Bounds how far aliases may multiply a small file. */
const ALIAS_LIMIT = 200;

const SYNTAX_CAUSES: Partial<Record<YAMLError['code'], string>> = {
  MULTIPLE_DOCS: 'expected one YAML document, got a second after ---',
  TAB_AS_INDENT: 'YAML is indented with spaces, not tabs',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation, and put quotes around text that holds ": "',
  RESOURCE_EXHAUSTION: 'the file is nested too deeply',
};

export function parseYaml(path: string, bytes: Uint8Array): YamlDocument {
  checkSize(path, bytes);
  const text = decodeText(bytes);
  const lines = new LineCounter();
  const lineAt = (offset: number): number => Math.max(1, lines.linePos(offset).line);
  const refuse: Refuse = (offset, cause) => {
    throw new UsageError(`${path}:${lineAt(offset)}: ${cause}`);
  };
  if (text.trim() === '') refuse(0, 'the file is empty');
  if (text.includes('\0')) refuse(0, 'expected YAML text, got a binary file');

  try {
    // The parser's own test for duplicate keys takes quadratic time, and its pretty errors quote lines with secrets.
    const options = { lineCounter: lines, schema: 'core', merge: true, uniqueKeys: false, prettyErrors: false };
    const document = parseDocument(text, { ...options, logLevel: 'error' });
    const [error] = document.errors;
    if (error) {
      const offset = Math.min(error.pos[0], text.trimEnd().length);
      refuse(offset, describeSyntax(error, text.split('\n')[lineAt(offset) - 1] ?? ''));
    }
    checkNodes(document, refuse);
    const data: unknown = document.toJS({ maxAliasCount: ALIAS_LIMIT });
    return { data, text, lineOf: (keyPath) => lineAt(offsetOf(document, keyPath)) };
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (error instanceof ReferenceError) return refuse(0, `aliases expand past the limit of ${ALIAS_LIMIT} copies`);
    return refuse(0, error instanceof RangeError ? 'the file is nested too deeply' : messageOf(error));
  }
}

function describeSyntax(error: YAMLError, line: string): string {
  if (/[[{].*(?<!["'])\$\{/.test(line)) return 'inside [ ] or { }, put quotes around ${NAME}';
  return SYNTAX_CAUSES[error.code] ?? `not valid YAML: ${oneLine(error.message)}`;
}

function startOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}

/** Refuses what YAML would silently read as something else: `! grep x` loses its `!`, and a second key hides the first. */
function checkNodes(document: Document, refuse: Refuse): void {
  const anchors = new Set<string>();
  visit(document, {
    Node(_key, node) {
      const offset = startOf(node) ?? 0;
      if (node.anchor) anchors.add(node.anchor);
      if (node.tag?.startsWith('!')) refuse(offset, 'put quotes around text that starts with !');
      if (isAlias(node) && !anchors.has(node.source)) {
        refuse(offset, `no anchor for *${oneLine(node.source, 40)}; put quotes around text that starts with *`);
      }
      if (isMap(node)) checkKeys(node, refuse);
    },
  });
}

function checkKeys(map: YAMLMap, refuse: Refuse): void {
  const seen = new Set<string>();
  for (const { key } of map.items) {
    if (!isScalar(key)) continue;
    const name = String(key.value);
    if (seen.has(name)) refuse(startOf(key) ?? 0, `duplicate key "${oneLine(name, 60)}"`);
    seen.add(name);
  }
}

function offsetOf(document: Document, keyPath: KeyPath): number {
  let node: unknown = document.contents;
  let offset = startOf(node) ?? 0;
  for (const step of keyPath) {
    if (isAlias(node)) node = node.resolve(document);
    if (isMap(node)) {
      const name = String(step);
      const pair =
        node.items.find(({ key }) => String(key) === name) ??
        node.items.find(({ key }) => String(key).toLowerCase() === name.toLowerCase());
      offset = startOf(pair?.key) ?? offset;
      node = pair?.value;
    } else {
      node = isSeq(node) ? node.items[Number(step)] : undefined;
      offset = startOf(node) ?? offset;
    }
  }
  return offset;
}
