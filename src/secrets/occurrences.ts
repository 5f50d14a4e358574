// Where a secret stands in the content of a file.
import { listSpellings, MASKED, patternOf } from '../core/mask.js';

type Encode = (text: string) => string;

/** Prose and names hold such a word by chance, so it counts only as a whole string or value. */
const WORD = /^[A-Za-z][a-z]{0,11}$/;

/** `encode` gives a spelling as the searched text would hold it. */
export function searchFor(secret: string, encode: Encode = String): RegExp {
  if (WORD.test(secret)) return new RegExp(`(?<=["'\`=:]|: )${secret}(?=["'\`@]|$)`, 'gm');
  return new RegExp([...new Set(listSpellings(secret))].map((spelling) => patternOf(encode(spelling))).join('|'), 'g');
}

export function hideInText(text: string, secrets: string[], encode?: Encode): string {
  return secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replace(searchFor(secret, encode), MASKED), text);
}

/** For the bytes of a file, read as latin1, so that text in any encoding survives. */
export function hideInBytes(bytes: string, secrets: string[]): string {
  return hideInText(bytes, secrets, (text) => Buffer.from(text).toString('latin1'));
}
