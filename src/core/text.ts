/** Text is cut between words where it can be, since half a token no longer has the shape by which it is masked. */
const WORD_BREAK = /[\s"'`]/;
const LONGEST_WORD = 256;

/** Cuts text to `limit` characters, keeping its start. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, nearestBreak(text, limit - 1, -1, limit)).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Cuts text to `limit` characters, keeping its end. */
export function keepEnd(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return text.slice(nearestBreak(text, text.length - limit - 1, 1, limit) + 1).replace(/^[\udc00-\udfff]/, '');
}

function nearestBreak(text: string, from: number, direction: 1 | -1, limit: number): number {
  for (let distance = 0; distance < Math.min(limit / 2, LONGEST_WORD); distance++) {
    if (WORD_BREAK.test(text.charAt(from + direction * distance))) return from + direction * distance;
  }
  return from;
}

const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Drops what a terminal would obey or reorder, so that untrusted text stays text. Line feeds and tabs stay. */
export function printable(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(CONTROLS, '');
}

/** Writes out what `printable` would drop, as in `<U+001B>`. It is for code and commands, of which nothing may be hidden. */
export function showControls(text: string): string {
  return text.replace(CONTROLS, (found) => `<U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`);
}

/** Untrusted text as a single printable line of at most `limit` characters. */
export function oneLine(text: string, limit = 200): string {
  return clip(printable(text).replace(/\s+/g, ' ').trim(), limit);
}

export function lastLines(text: string, count: number): string {
  return text.trimEnd().split('\n').slice(-count).join('\n');
}

/** `1 file`, `2 files`. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** One word for a POSIX shell, whatever it holds. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
