import type { ScreenView } from '../../terminal/screen.js';

export interface Menu {
  kind: 'menu';
  /** The dialog's rows above its options. */
  body: string[];
  options: string[];
  selected: number;
  /** Its top is out of sight, or it says that rows are hidden. */
  cut: boolean;
  cols: number;
}

/** What holds the input focus. Text elsewhere on the screen is only text, whatever it looks like. */
export type Focus =
  | { kind: 'input'; busy: boolean; hasText: boolean; tokens: number | undefined }
  | Menu
  /** A plain program's line that ends in `[y/N]`. */
  | { kind: 'question'; text: string; cut: boolean }
  /** Something else that waits for a key. */
  | { kind: 'dialog'; text: string }
  | { kind: 'nothing' };

// Claude Code indents all that the agent or a tool says, so only its own frames start in the first column.
export const RULE = /^[─╭]─{9}/;
const POINTER = /^(\s*)(?:❯|[>›](?= \d+\.)) (?=\S)/;
/** A menu that has been answered may linger with a tick on the choice. It is no new one, to be answered again. */
const AROUND_LABEL = /^\d+\. | ?✔$/g;
const KEY_HINT = /\b(enter|esc|tab|space|any key) to \w/i;
const HIDDEN_ROWS = /[↑↓] ?\d+ more|… ?\+\d+ (more )?lines/;
const YES_OR_NO = /[[(]y(es)?\/no?[\])][\s:?]*$/i;
const SPINNER = /^[·✢✳✶✻✽*●] \S[^()]*…(?: \((.*)\))?$/;

export function readFocus(view: ScreenView): Focus {
  const lines = view.lines.map((line) => line.replace(/^ ?│(.*?) *│$/, ' $1').trimEnd());
  const bottom = lines.findLastIndex((line) => RULE.test(line));
  const below = lines.slice(bottom + 1, lines.findLastIndex((line) => line !== '' && !line.startsWith('╰')) + 1);
  return (
    readInput(view, lines, bottom, true) ??
    readQuestion(view) ??
    readMenu(below, bottom === -1 && lines.at(-2) !== '', view.cols) ??
    readInput(view, lines, bottom, false) ??
    (KEY_HINT.test(below.at(-1) ?? '') && !/esc to interrupt/i.test(below.at(-1) ?? '')
      ? { kind: 'dialog', text: below.join('\n') }
      : { kind: 'nothing' })
  );
}

/** The input box lies between the last two rules. A tall one has lost its top. */
function readInput({ cursor }: ScreenView, lines: string[], bottom: number, needsCursor: boolean): Focus | undefined {
  const top = lines.findLastIndex((line, row) => row < bottom && RULE.test(line));
  const hasCursor = cursor.row > top && cursor.row < bottom;
  const isBox = top === -1 ? hasCursor : /^[❯>!](\s|$)/.test(lines[top + 1] ?? '');
  if (bottom === -1 || !isBox || (needsCursor && !hasCursor)) return undefined;
  if (!hasCursor && lines.slice(bottom + 1).some((line) => /(enter|esc) to (confirm|cancel|select)/i.test(line))) {
    return undefined;
  }

  const spinner = SPINNER.exec(lines.slice(0, Math.max(0, top)).findLast((line) => /^\S/.test(line)) ?? '');
  const [, count, thousands] = /([\d.]+)(k?) tokens/.exec(spinner?.[1] ?? '') ?? [];
  return {
    kind: 'input',
    busy: spinner !== null || lines.slice(bottom + 1).some((line) => line.includes('esc to interrupt')),
    // An empty box may show a hint, so it is the cursor that tells.
    hasText: hasCursor && (top === -1 || cursor.row > top + 1 || cursor.column > 2),
    tokens: count === undefined ? undefined : Number(count) * (thousands ? 1000 : 1),
  };
}

function readQuestion({ lines, wrapped, cursor, cols }: ScreenView): Focus | undefined {
  const last = lines.findLastIndex((line) => line !== '');
  const isAtEnd = cursor.row === last || (cursor.row === last + 1 && wrapped[cursor.row]);
  if (!isAtEnd) return undefined;
  let first = last;
  while (first > 0 && wrapped[first]) first--;
  const rows = lines.slice(first, last + 1).map((line) => line.padEnd(cols));
  const text = rows.join('').trim();
  return YES_OR_NO.test(text.slice(-40)) ? { kind: 'question', text, cut: wrapped[first] === true } : undefined;
}

function readMenu(rows: string[], isTopLost: boolean, cols: number): Menu | undefined {
  const pointer = rows.findLastIndex((row) => POINTER.test(row));
  if (pointer === -1) return undefined;
  const column = (POINTER.exec(rows[pointer] ?? '')?.[1]?.length ?? 0) + 2;
  const indentOf = (row: number): number => (row === pointer ? column : (rows[row] ?? '').search(/\S/));
  const isNumbered = (row: number): boolean => /^\d+\. /.test(rows[row]?.slice(column) ?? '');
  const isOption = (row: number): boolean => indentOf(row) === column && isNumbered(row) === isNumbered(pointer);
  // A row that is indented further goes on with the option above it.
  const belongs = (row: number): boolean => isOption(row) || indentOf(row) > column;

  let [first, last] = [pointer, pointer];
  while (belongs(first - 1) && !rows[first]?.startsWith('1. ', column)) first--;
  while (!isOption(first)) first++;
  while (belongs(last + 1)) last++;
  const optionRows = rows.map((_text, row) => row).filter((row) => row >= first && row <= last && isOption(row));
  const footer = rows.slice(last + 1).filter((row) => row !== '');
  // A lone row with a pointer is usually a prompt, so it is an option only with a number and a hint of the keys.
  const fewestOptions = isNumbered(pointer) && footer.length > 0 ? 1 : 2;
  if (optionRows.length < fewestOptions || !footer.every((row) => KEY_HINT.test(row) || HIDDEN_ROWS.test(row)))
    return undefined;
  return {
    kind: 'menu',
    body: rows.slice(0, first),
    options: optionRows.map((row) => (rows[row] ?? '').slice(column).replace(AROUND_LABEL, '')),
    selected: optionRows.indexOf(pointer),
    cut: isTopLost || rows.some((row) => HIDDEN_ROWS.test(row)),
    cols,
  };
}

/** Equal for as long as the same dialog is open, wherever its cursor is. */
export function identityOf(focus: Focus): string {
  if (focus.kind === 'menu') return [...focus.body, ...focus.options].join('\n');
  return 'text' in focus ? focus.text : focus.kind;
}
