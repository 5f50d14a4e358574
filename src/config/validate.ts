import type * as z from 'zod';
import { oneLine } from '../core/text.js';
import { respell } from './keys.js';
import type { KeyPath, Reject } from './problem.js';
import { nearest } from './spelling.js';

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a mapping',
  record: 'a mapping',
  null: 'nothing',
};

/** Checks what a user wrote against a schema, and rejects the first fault in plain words. */
export function validate<T>(data: unknown, schema: z.ZodType<T>, reject: Reject): T {
  const result = schema.safeParse(respell(data, [schema], [], reject), { reportInput: true, error: describeBound });
  if (result.success) return result.data;
  const { path, cause } = explain(result.error.issues[0] as Issue, []);
  return reject(path, cause);
}

function explain(issue: Issue, parent: KeyPath): { path: KeyPath; cause: string } {
  const path = [...parent, ...(issue.path as KeyPath)];
  if (issue.code === 'invalid_union') {
    // Of the forms that have the value's type, the one with the fewest faults is the one that was meant.
    const meant = issue.errors.filter((faults) => !faults.some(isMismatch)).sort((a, b) => weigh(a) - weigh(b))[0];
    if (meant?.[0]) return explain(meant[0], path);
  }
  if (issue.code === 'unrecognized_keys') {
    return {
      path: [...path, ...issue.keys.slice(0, 1)],
      cause: `"${issue.keys[0]}" cannot go with the keys beside it`,
    };
  }
  const expected = [...new Set(expectations(issue))];
  if (expected.length === 0) return { path, cause: issue.message };
  const words = expected.filter((name) => name.startsWith('"')).map((name) => name.slice(1, -1));
  const guess = typeof issue.input === 'string' ? nearest(issue.input, words) : undefined;
  const got = describeValue(issue.input, words.length > 0);
  return { path, cause: `expected ${expected.join(' or ')}, got ${got}${guess ? `; did you mean "${guess}"?` : ''}` };
}

function weigh(faults: Issue[]): number {
  return faults.reduce((sum, fault) => sum + (fault.code === 'unrecognized_keys' ? 10 * fault.keys.length : 1), 0);
}

/** Whether the value is of another kind altogether, rather than a faulty one of this kind. */
function isMismatch(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === 'invalid_union') return issue.errors.every((faults) => faults.some(isMismatch));
  return issue.code === 'invalid_type' || issue.code === 'invalid_value';
}

function expectations(issue: Issue): string[] {
  if (issue.code === 'invalid_type') return [TYPE_NAMES[issue.expected] ?? issue.expected];
  if (issue.code === 'invalid_value') return issue.values.map((value) => JSON.stringify(value));
  return issue.code === 'invalid_union' ? issue.errors.flat().filter(isMismatch).flatMap(expectations) : [];
}

function describeValue(value: unknown, isMeantAsWord: boolean): string {
  if (value === undefined || value === null) return 'nothing';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  if (typeof value !== 'string') return String(value);
  // Long text in the wrong place may be a token or a webhook's address.
  return value.length <= (isMeantAsWord ? 30 : 16) ? `"${oneLine(value)}"` : 'text';
}

/** Only used where the schema has no message of its own. */
function describeBound(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'too_small' && issue.origin === 'number') {
    return `expected ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}, got ${issue.input}`;
  }
  if (issue.code === 'too_big' && issue.origin === 'number') {
    return `expected ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}, got ${issue.input}`;
  }
  return issue.code === 'too_small' && issue.minimum === 1 ? 'must not be empty' : undefined;
}
