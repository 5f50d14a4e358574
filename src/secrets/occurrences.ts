// Where a secret stands in the content of a file.
import { listSpellings, MASKED, patternOf } from '../core/mask.js';

type Encode = (text: string) => string;

/** Prose and names hold such a word by chance, so it counts only as a whole string or value, or after a label. */
const WORD = /^[A-Za-z][a-z]{0,11}$/;

/** The secret itself keeps its case, so no flag can do this. */
const anyCase = (pattern: string): string =>
  pattern.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

/** What makes the next word a value: `password = `, `<password>`, `--password ` or `NAME=`. */
const LABEL = [
  String.raw`(?:${anyCase('pass(?:w(?:or)?d|phrase|code)?|pwd?|secret|token|api[_-]?key')})(?:[_A-Z\d-]\w{0,30})?["'\]]{0,2}[ \t]{0,40}(?:=>|:=|[=:>])[ \t]{0,40}`,
  String.raw`${anyCase('passw(?:or)?d')}[ \t]{1,40}`,
  String.raw`[A-Z][A-Z\d]=`,
].join('|');

/** `encode` gives a spelling as the searched text would hold it. */
export function searchFor(secret: string, encode: Encode = String): RegExp {
  if (WORD.test(secret)) return searchForWord(secret);
  return new RegExp([...new Set(listSpellings(secret))].map((spelling) => patternOf(encode(spelling))).join('|'), 'g');
}

function searchForWord(word: string): RegExp {
  const whole = `(?<=["'\`=:]|: )${word}(?=["'\`@]|$)`;
  const labelled = String.raw`${word}(?<=(?:${LABEL})${word})(?![\w(-]|\.\w)`;
  return new RegExp(`${whole}|${labelled}`, 'gm');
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
