import type { z } from 'zod';
import { UsageError } from '../core/errors.js';
import { type KeyPath, parseYaml } from './document.js';
import { explainIssues, formatKeyPath } from './mistakes.js';
import { type Refuse, respell } from './respell.js';

export { decodeText, readFromDisk } from './files.js';

export interface YamlFile<T> {
  value: T;
  text: string;
  lineOf(keyPath: KeyPath): number;
}

/**
 * Reads a file that a user wrote. Any mistake is a `UsageError` that reads `file:line: cause`.
 * Unknown keys are mistakes in strict objects, and a file of comments alone is one unless the schema takes null.
 */
export function readYaml<T>(path: string, bytes: Uint8Array, schema: z.ZodType<T>): YamlFile<T> {
  const { data, text, lineOf } = parseYaml(path, bytes);
  const refuse: Refuse = (keyPath, cause) => {
    throw new UsageError(`${path}:${lineOf(keyPath)}: ${cause}`);
  };
  const respelled = respell(data, schema, refuse);
  const parsed = schema.safeParse(respelled);
  if (parsed.success) return { value: parsed.data, text, lineOf };
  if (data === null) return refuse([], 'the file is empty');
  const { keyPath, cause } = explainIssues(parsed.error.issues, respelled);
  return refuse(keyPath, keyPath.length === 0 ? cause : `${formatKeyPath(keyPath)}: ${cause}`);
}

/** A file's plain data, for choosing the schema to read it with. */
export function peekYaml(path: string, bytes: Uint8Array): unknown {
  return parseYaml(path, bytes).data;
}
