import type { Environment } from './layout.js';
import { MASKED, maskShapes, WORD_START } from './mask-shapes.js';
import { escapeRegExp } from './pattern.js';
import { findSecretsIn, isShort, SHORTEST_SECRET } from './secret-values.js';

export { MASKED, PRIVATE_KEY_START } from './mask-shapes.js';

/** Returns the text with its secrets replaced. */
export type Mask = (text: string) => string;

const SHORTEST_LINE = 16;
/** Less than this of a secret's start may be any word. */
const SHORTEST_START = 8;
const CUT = '…';

/**
 * Masks the values of secret-looking variables, `moreSecrets`, and well-known token shapes. A variable's short value is
 * left out, since only the project can show that it is no ordinary word.
 */
export function createMask(env: Environment, moreSecrets: string[] = []): Mask {
  const values = findSecretsIn(env).flatMap(({ value }) => (isShort(value) ? [] : value));
  const secrets = [...values, ...moreSecrets].filter((secret) => secret.length >= SHORTEST_SECRET);
  // Longest first, since one secret may contain another.
  const spellings = [...new Set(secrets.flatMap(listSpellings))].sort((a, b) => b.length - a.length);
  if (spellings.length === 0) return maskShapes;
  const known = new RegExp(spellings.map(patternOf).join('|'), 'g');
  const maskCut = createMaskForCuts(spellings);
  return (text) => maskShapes(maskCut(text).replace(known, MASKED));
}

/** A title or a message may be clipped before the secrets are known, and then ends in the start of one. */
function createMaskForCuts(spellings: string[]): Mask {
  const long = spellings.filter(({ length }) => length > SHORTEST_START);
  if (long.length === 0) return (text) => text;
  const starts = new RegExp(long.map((secret) => escapeRegExp(secret.slice(0, SHORTEST_START))).join('|'), 'g');
  function maskEnd(part: string): string {
    for (const { index } of part.matchAll(starts)) {
      if (long.some((secret) => secret.startsWith(part.slice(index)))) return part.slice(0, index) + MASKED;
    }
    return part;
  }
  return (text) =>
    text
      .split(CUT)
      .map((part, at, parts) => (at < parts.length - 1 ? maskEnd(part) : part))
      .join(CUT);
}

/** Masks every string in JSON-like data, keys included, and leaves the original as it is. */
export function maskValue<T>(value: T, mask: Mask): T {
  if (typeof value === 'string') return mask(value) as T;
  if (Array.isArray(value)) return value.map((item) => maskValue(item, mask)) as T;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskValue(item, mask)])) as T;
}

/** The source of a regular expression. A short secret counts only as a whole word. */
export function patternOf(secret: string): string {
  return isShort(secret) ? `${WORD_START}${escapeRegExp(secret)}(?!\\w)` : escapeRegExp(secret);
}

/** As it is, inside a JSON string, inside an address, and line by line, because a terminal changes line ends. */
export function listSpellings(secret: string): string[] {
  const lines = secret.split(/\r?\n/).map((line) => line.trim());
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    // Half of a surrogate pair cannot be encoded, and does not survive the way through bytes.
    encodeURIComponent(Buffer.from(secret).toString()),
    ...lines.filter((line) => line.length >= SHORTEST_LINE),
  ];
}
