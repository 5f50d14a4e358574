// People type lists that a strict parser would take for running text. These mends keep every line in its place.
import stripAnsi from 'strip-ansi';
import { anyOf, pattern } from '../patterns.js';

const MENDS: [typed: RegExp, meant: string][] = [
  // Word processors put no-break spaces around a bullet or a box.
  [/(?<=^(?:[-*+\s]|\d+[.)]|#|\[[\sxX]?\]?){0,40})[\u00a0\u2007\u202f\u3000]/g, ' '],
  // They also have bullets and boxes of their own, and escape brackets when they export Markdown.
  [/^(\s*)[•◦▪‣●○–—](?=\s|\[)/, '$1-'],
  [/^(\s*(?:(?:[-*+]|\d+[.)])\s*)?)\\\[(.?)\\?\]/, '$1[$2]'],
  [/^(\s*(?:(?:[-*+]|\d+[.)])\s*)?)[☐□]\ufe0f?/, '$1[ ] '],
  [/^(\s*(?:(?:[-*+]|\d+[.)])\s*)?)[☑☒]\ufe0f?/, '$1[x] '],
  // People leave out the space before a box, the bullet, or the space in a heading.
  [/^(\s*(?:[-*+]|\d+[.)]))\s*(?=\[.?\](?!\())/, '$1 '],
  [/^(\s*)(?=\[[ xX~/-]?\]\s)/, '$1- '],
  [/^(#{2,6})(?=\p{L})/u, '$1 '],
  // The parser would take all up to the next blank line for HTML, boxes included.
  [/^(\s*)<(?!!--)/, '$1\\<'],
];

/** Where other lines have boxes, such a line is a remark about a step. */
const STEP_WITHOUT_BOX: [RegExp, string] = [/^(?=T\d{3}[.:]? [\p{L}[])/u, '- [ ] '];

const BULLET = /^\s*(?:[-*+]|\d+[.)])\s/;
const NO_OTHER_BLOCK = /^(?![-*+]\s|\d+[.)]\s|#|[\s>|]|```|~~~|<!--)/;
const ENDS_IN_COLON = /.{1,200}:[*_]*/;
const IN_BOLD = /\*\*[^*]+\*\*[^\p{L}]*(?:\(.*\))?/u;
const SUMMARY = /(?:\\<details>)?\\?<summary>.*/;
const CAPTION = pattern('u', NO_OTHER_BLOCK, anyOf(ENDS_IN_COLON, IN_BOLD, SUMMARY), /\s*$/);

/** A few words without a full stop, such as `Later`. */
const BARE_CAPTION = /^\p{L}[\p{L}\d &/'-]{0,40}$/u;

export interface Straightened {
  lines: string[];
  /** The indexes of lines such as `Parser:` above a group of bullets. They have become headings. */
  captions: Set<number>;
}

export function straighten(typed: string[]): Straightened {
  const mends = typed.some((line) => /\[[ xX]\]/.test(line)) ? MENDS : [...MENDS, STEP_WITHOUT_BOX];
  const lines = typed.map((line) => mends.reduce((text, [slip, meant]) => text.replace(slip, meant), stripAnsi(line)));
  const captions = new Set(lines.flatMap((_, index) => (isCaption(lines, index) ? index : [])));
  for (const index of captions) unindentBelow(lines, index);
  return { lines: lines.map((line, index) => (captions.has(index) ? `###### ${line}` : line)), captions };
}

function isCaption(lines: string[], index: number): boolean {
  const line = lines[index] ?? '';
  const isWrapped = /^\p{Ll}/u.test(line) && line.includes(' ') && lines[index - 1]?.trim();
  const isBare = BARE_CAPTION.test(line) && !lines[index - 1]?.trim() && BULLET.test(lines[index + 1] ?? '');
  if (isBare) return true;
  if (isWrapped || !CAPTION.test(line)) return false;
  return BULLET.test(lines.slice(index + 1, index + 4).find((next) => next.trim() !== '') ?? '');
}

/** Bullets that are indented right below their caption would be code below a heading. */
function unindentBelow(lines: string[], caption: number): void {
  const margin = indentOf(lines[caption + 1]);
  for (let index = caption + 1; margin > 0 && index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (line.trim() !== '' && indentOf(line) < margin) return;
    lines[index] = unindent(line, margin);
  }
}

export function indentOf(line = ''): number {
  return (/^[ \t]*/.exec(line)?.[0] ?? '').replaceAll('\t', '    ').length;
}

export function unindent(line: string, margin: number): string {
  return ' '.repeat(Math.max(0, indentOf(line) - margin)) + line.trimStart();
}
