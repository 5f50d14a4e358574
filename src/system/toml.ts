import { parse, stringify, TomlError } from 'smol-toml';
import type { Fields } from '../core/fields.js';

/** Undefined for text that is not TOML. Integers are read as `bigint`, so that `1.0` is written back as `1.0`. */
export function parseToml(text: string): Fields | undefined {
  try {
    return parse(text, { integersAsBigInt: true });
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}

export function formatToml(document: Fields): string {
  return `${stringify(document, { numbersAsFloat: true }).trimEnd()}\n`;
}

/** Each string in a document with its dotted key. The items of a list have the key of the list. */
export function stringsIn(value: unknown, keys: string[] = []): [key: string, text: string][] {
  if (typeof value === 'string') return [[keys.join('.'), value]];
  if (Array.isArray(value)) return value.flatMap((item) => stringsIn(item, keys));
  return Object.entries(value ?? {}).flatMap(([key, inner]) => stringsIn(inner, [...keys, key]));
}
