// A secret can be masked only when it is whole. So rows are joined again, whether the terminal or the program wrapped them.
import type { ScreenView } from './screen.js';

const LONG_WORD_END = /^[\w+/=.:-]{16}$/;
const REST_OF_WORD = /^\s*[\w+/=.-]/;

/** Whether the row is full, and ends in a word that may go on in the next. */
export function endsInLongWord(row: string, cols: number): boolean {
  return row.length >= cols && LONG_WORD_END.test(row.slice(-16));
}

export function mayContinueWord(row: string): boolean {
  return REST_OF_WORD.test(row);
}

export function unwrapScreen({ lines, wrapped, cols }: ScreenView): string {
  const rows = lines.map((line, row) => {
    if (row === 0 || wrapped[row]) return line;
    return endsInLongWord(lines[row - 1] ?? '', cols) && mayContinueWord(line) ? line.trimStart() : `\n${line}`;
  });
  return rows.join('').trimEnd();
}
