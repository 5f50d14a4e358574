import type { z } from 'zod';
import { oneLine } from '../core/text.js';
import type { KeyPath } from './document.js';
import { nearest } from './spelling.js';

type Issue = z.core.$ZodIssue;

export interface Mistake {
  keyPath: KeyPath;
  cause: string;
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'keys with values',
  record: 'keys with values',
  null: 'nothing',
};

/** The first of a schema's complaints about `data`, in a user's words. */
export function explainIssues(issues: Issue[], data: unknown, base: KeyPath = []): Mistake {
  // A key out of place often explains the other complaints.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (!issue) return { keyPath: base, cause: 'not valid' };
  const keyPath = [...base, ...(issue.path as KeyPath)];

  if (issue.code === 'unrecognized_keys') {
    return { keyPath: [...keyPath, ...issue.keys.slice(0, 1)], cause: 'does not go with the other keys here' };
  }
  if (issue.code === 'invalid_union') {
    const [likeliest] = issue.errors.filter((branch) => !isOtherKind(branch)).sort((a, b) => misfit(a) - misfit(b));
    if (likeliest) return explainIssues(likeliest, data, keyPath);
  }
  return { keyPath, cause: describeIssue(issue, valueAt(data, keyPath)) };
}

/** `notify[0].slack`. */
export function formatKeyPath(keyPath: KeyPath): string {
  const steps = keyPath.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return oneLine(steps.join('').replace(/^\./, ''));
}

/** What came, for a message. Text that may be a URL or a token is not repeated. */
export function describeValue(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (typeof value === 'string') return /:\/\/|[\w-]{24}/.test(value) ? 'other text' : `"${oneLine(value, 60)}"`;
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : 'a list';
  return typeof value === 'object' ? 'keys with values' : String(value);
}

/** Whether a branch of a union is for another kind of value altogether. */
function isOtherKind(branch: Issue[]): boolean {
  return branch.some((issue) => {
    if (issue.path.length > 0) return false;
    if (issue.code === 'invalid_union') return issue.errors.every(isOtherKind);
    return issue.code === 'invalid_type' || issue.code === 'invalid_value';
  });
}

function misfit(branch: Issue[]): number {
  return branch.reduce((sum, issue) => sum + (issue.code === 'unrecognized_keys' ? 100 * issue.keys.length : 1), 0);
}

function valueAt(data: unknown, keyPath: KeyPath): unknown {
  return keyPath.reduce((value, step) => (value as Record<string, unknown> | undefined)?.[step], data);
}

function expectationsOf(issue: Issue): string[] {
  if (issue.code === 'invalid_type') return [TYPE_NAMES[issue.expected] ?? issue.expected];
  if (issue.code === 'invalid_value') return issue.values.map(String);
  if (issue.code !== 'invalid_union') return [];
  return issue.errors.flat().flatMap((inner) => (inner.path.length === 0 ? expectationsOf(inner) : []));
}

function describeIssue(issue: Issue, value: unknown): string {
  // Zod's own messages start in one of a few ways. Any other was written for this very key.
  if (!/^(Invalid|Too (small|big))/.test(issue.message)) return issue.message;
  const got = describeValue(value);
  if (issue.code === 'too_small' || issue.code === 'too_big') return describeRange(issue, got);

  const expected = [...new Set(expectationsOf(issue))];
  if (expected.length === 0) return issue.message;
  const list = expected.join(', ').replace(/, ([^,]+)$/, ' or $1');
  if (value === undefined) return `missing; expected ${list}`;
  return `expected ${list}, got ${got}${hintFor(value, expected)}`;
}

function hintFor(value: unknown, expected: string[]): string {
  if (typeof value === 'string') {
    const choices = expected.filter((choice) => !Object.values(TYPE_NAMES).includes(choice));
    const guess = nearest(value, choices);
    return guess ? `; did you mean "${guess}"?` : '';
  }
  return expected.includes('text') && value !== null && !Array.isArray(value) ? '; text like this needs quotes' : '';
}

function describeRange(issue: z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig, got: string): string {
  if (issue.code === 'too_big') return `expected ${issue.inclusive ? 'at most' : 'under'} ${issue.maximum}, got ${got}`;
  if (issue.minimum === 1 && (issue.origin === 'string' || issue.origin === 'array')) return 'must not be empty';
  return `expected ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}, got ${got}`;
}
