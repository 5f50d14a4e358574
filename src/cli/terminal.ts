import { StringDecoder } from 'node:string_decoder';
import { UsageError } from '../core/errors.js';
import { bestEffort } from '../system/best-effort.js';
import type { Console } from '../terminal/console.js';

/** Switches off whatever a program may have left on, had it no chance to itself. */
const RESTORE = [
  '\x1b[?2026l', // held output
  '\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l', // mouse reports
  '\x1b[?1004l\x1b[?2004l\x1b[?2031l', // focus, paste and theme reports
  '\x1b[<u\x1b[>4m\x1b[?1l', // keyboard protocols
  '\x1b7\x1b[r\x1b8', // the scroll region
  '\x1b[0m\x1b[?25h', // colours and the cursor
].join('');
const ALTERNATE_SCREEN = { on: '\x1b[?1049h', off: '\x1b[?1049l' };

export function needTerminal(what: string): void {
  if (!process.stdin.isTTY || !process.stdout.isTTY) throw new UsageError(`${what} needs a terminal`);
}

/** Joins this process's terminal to a run's. The function returned gives it back as it was. */
export function joinTerminal(console: Console): () => void {
  const { stdin, stdout } = process;
  const decoder = new StringDecoder();
  const onInput = (bytes: Buffer): void => console.input(decoder.write(bytes));
  const onResize = (): void => console.resize({ cols: stdout.columns, rows: stdout.rows });
  let isAlternate = false;
  let isJoined = true;

  stdin
    .setRawMode(true)
    .on('data', onInput)
    .on('error', () => {})
    .resume();
  stdout.on('resize', onResize);
  onResize();
  const part = console.join((data) => {
    const [on, off] = [data.lastIndexOf(ALTERNATE_SCREEN.on), data.lastIndexOf(ALTERNATE_SCREEN.off)];
    if (on !== off) isAlternate = on > off;
    stdout.write(data);
  });

  function leave(): void {
    if (!isJoined) return;
    isJoined = false;
    part();
    process.off('exit', leave);
    stdout.off('resize', onResize);
    // Leaving the alternate screen when not on it would move the cursor.
    stdout.write(`${isAlternate ? ALTERNATE_SCREEN.off : ''}${RESTORE}\r\n\x1b[J`);
    // The terminal may have hung up.
    bestEffort(() => stdin.off('data', onInput).setRawMode(false).pause());
  }
  process.on('exit', leave);
  return leave;
}
