// Claude Code's payloads and files gain and lose fields, so each is read on its own and may be missing.
import { readFileSync } from 'node:fs';
import { parseObject } from '../journal/lines.js';

export type Fields = Record<string, unknown>;

export function asFields(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asAmount(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : undefined;
}

/** Empty for a file that is missing or holds no JSON object. */
export function readFields(path: string): Fields {
  try {
    return parseObject(readFileSync(path, 'utf8').replace(/^\ufeff/, '')) ?? {};
  } catch {
    return {};
  }
}
