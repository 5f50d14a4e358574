import { SECOND } from '../core/duration.js';
import type { Mask } from '../core/mask.js';
import type { Terminal } from './terminal.js';
import { unwrapScreen } from './wrapping.js';

/** After a person's last key, nothing is typed for this long. */
const TYPING_PAUSE = 10 * SECOND;

/** What a terminal sends unasked or in answer to a query, which is no sign of a person. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are the subject
const REPORTS = /\x1b\[(?:[IO]|[?>][\d;$]*[a-zR]|[\d;]+[Rnt])|\x1b[P\]_][^\x07\x1b]*(?:\x07|\x1b\\)/g;

/** Ctrl+Z, plain and in the extended keyboard protocols. No shell is there to bring the agent back. */
const SUSPEND_KEYS = ['\x1a', '\x1b[122;5u', '\x1b[27;5;122~'];

export interface Size {
  cols: number;
  rows: number;
}

/** The agent's terminal as people see it, through all of the agent's restarts. */
export interface Console {
  /** The viewer first gets the screen as it stands. Returns the function that leaves. */
  join(viewer: (data: string) => void): () => void;
  input(data: string): void;
  resize(size: Size): void;
}

/** The screen at one moment, with the run's secrets masked. `drawing` holds the escape sequences that draw it. */
export interface Screenshot extends Size {
  drawing: string;
}

export interface RunConsole extends Console {
  screenshot(): Screenshot | undefined;
  show(terminal: Terminal): void;
  size(): Size;
  personIsTyping(): boolean;
}

export function createConsole(unattended: Size, mask: Mask, onKeystroke: () => void): RunConsole {
  const viewers = new Set<(data: string) => void>();
  let terminal: Terminal | undefined;
  let size = unattended;
  let lastKey = Number.NEGATIVE_INFINITY;

  function resize(wanted: Size): void {
    if (![wanted.cols, wanted.rows].every((length) => Number.isInteger(length) && length > 1 && length <= 1000)) return;
    size = { cols: wanted.cols, rows: wanted.rows };
    terminal?.resize(size.cols, size.rows);
  }

  return {
    resize,
    size: () => size,
    screenshot: () => terminal && { ...size, drawing: drawMasked(terminal, mask) },
    personIsTyping: () => viewers.size > 0 && performance.now() - lastKey < TYPING_PAUSE,
    show(next): void {
      terminal = next;
      next.onOutput((data) => {
        for (const viewer of viewers) viewer(data);
      });
    },
    join(viewer): () => void {
      if (terminal) viewer(terminal.serialize());
      viewers.add(viewer);
      return () => {
        if (viewers.delete(viewer) && viewers.size === 0) resize(unattended);
      };
    },
    input(data): void {
      if (SUSPEND_KEYS.includes(data)) return;
      terminal?.write(data);
      if (data.replace(REPORTS, '') === '') return;
      // Enter sends what was typed, so nothing is left half written.
      lastKey = data.endsWith('\r') ? Number.NEGATIVE_INFINITY : performance.now();
      onKeystroke();
    },
  };
}

/** A secret can span colours and rows, so a screen that holds one loses its colours. */
function drawMasked(terminal: Terminal, mask: Mask): string {
  const text = unwrapScreen(terminal.view());
  const masked = mask(text);
  return masked === text ? terminal.serialize() : masked.replaceAll('\n', '\r\n');
}
