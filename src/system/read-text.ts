import { readFileSync } from 'node:fs';
import { attempt } from './attempt.js';

/** A file's text. It is empty for a file that is missing or cannot be read. */
export function readText(path: string): string {
  return attempt(() => readFileSync(path, 'utf8')) ?? '';
}
