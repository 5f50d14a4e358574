// The secrets that a person's text quotes. An agent gets that text as written and may repeat it, so they must stay known
// in a later shell that lacks their variables. The file is private, and never leaves the state folder.
import type { Secret } from '../core/secret-values.js';
import { readJsonLines } from '../journal/lines.js';
import { appendToJournal } from '../journal/write.js';

interface Line {
  type: 'quoted';
  at: number;
  secret: Secret;
}

export function readQuoted(path: string): Secret[] {
  return [...readJsonLines({ path, offset: 0 })].map((line) => (line as unknown as Line).secret);
}

export function addQuoted(path: string, secrets: Secret[]): void {
  const stored = new Set(readQuoted(path).map(keyOf));
  const fresh = [...new Map(secrets.map((secret) => [keyOf(secret), secret]))].filter(([key]) => !stored.has(key));
  const lines = fresh.map(([, secret]): Line => ({ type: 'quoted', at: Date.now(), secret }));
  if (lines.length > 0) appendToJournal<Line>(path, lines);
}

function keyOf({ name, file, value }: Secret): string {
  return JSON.stringify([name, file, value]);
}
