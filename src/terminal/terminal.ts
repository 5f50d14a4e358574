import type { Log } from './log.js';
import { type Exit, type Pty, type PtyOptions, spawnPty } from './pty.js';
import type { Recording } from './recording.js';
import { createEmulator, createSerializer, type ScreenView, viewScreen } from './screen.js';
import { attachScribe } from './scribe.js';

export interface Display extends Pick<PtyOptions, 'cols' | 'rows'> {
  /** The caller closes these two, since they may outlive the terminal. */
  recording: Recording;
  log: Log;
  /** A real terminal shows the output and answers the program's queries. */
  mirror?: boolean;
}

/** A program in a PTY, and its screen. Every method is safe to call after the program has exited. */
export interface Terminal {
  pid: number;
  write(data: string | Uint8Array): void;
  resize(cols: number, rows: number): void;
  onOutput(listener: (data: string) => void): () => void;
  onRender(listener: () => void): () => void;
  view(): ScreenView;
  /** Escape sequences that redraw the screen as it stands. */
  serialize(): string;
  /** Resolves once all output is rendered and the last screen is in the log. */
  exited: Promise<Exit>;
}

// The emulator throws when too much waits to be rendered, so a flood has to wait in the PTY.
const PAUSE_AT = 128 * 1024;
const RESUME_AT = 32 * 1024;

export function openTerminal(options: PtyOptions & Display): Terminal {
  return renderOutput(options, (receive) => spawnPty(options, receive));
}

/** `style` is the number of a colour or a weight in the terminal's own code. */
export type Print = (lines: string[], style: number) => void;

/** A terminal for a program that has none. It shows what the caller prints, and takes no input. */
export function openPrinter(
  options: Display,
  program: Pick<Pty, 'pid' | 'exited'>,
): { terminal: Terminal; print: Print } {
  let show: (data: string) => void;
  const ignore = (): void => {};
  const terminal = renderOutput({ ...options, log: { write: ignore, close: ignore } }, (receive) => {
    show = receive;
    return { ...program, write: ignore, resize: ignore, pause: ignore, resume: ignore };
  });
  function print(lines: string[], style: number): void {
    // The lines are final, so the log need not wait until they scroll off the screen.
    options.log.write(lines);
    show(`\x1b[${style}m${lines.join('\r\n')}\x1b[0m\r\n`);
  }
  return { terminal, print };
}

function renderOutput(options: Display, connect: (receive: (data: string) => void) => Pty): Terminal {
  const { recording, log } = options;
  const pty = connect(receive);
  const emulator = createEmulator(options.cols, options.rows);
  const scribe = attachScribe(emulator, log);
  const outputListeners = new Set<(data: string) => void>();
  const renderListeners = new Set<() => void>();
  let unrendered = 0;
  let hasExited = false;

  function receive(data: string): void {
    if (data === '') return;
    recording.output(data);
    unrendered += data.length;
    if (unrendered >= PAUSE_AT) pty.pause();
    emulator.write(data, () => {
      unrendered -= data.length;
      if (unrendered <= RESUME_AT) pty.resume();
    });
    for (const listener of outputListeners) listener(data);
  }

  function resize(cols: number, rows: number): void {
    // A terminal that does not know its size reports 0.
    const isSize = [cols, rows].every((length) => Number.isInteger(length) && length > 0);
    if (hasExited || !isSize || (cols === emulator.cols && rows === emulator.rows)) return;
    if (cols < emulator.cols || rows < emulator.rows) scribe.takeScreen();
    emulator.resize(cols, rows);
    recording.resize(cols, rows);
    pty.resize(cols, rows);
  }

  async function finish(exit: Exit): Promise<Exit> {
    hasExited = true;
    await new Promise<void>((done) => emulator.write('', done));
    scribe.takeScreen();
    scribe.flush();
    return exit;
  }

  if (!options.mirror) emulator.onData(pty.write);
  emulator.onWriteParsed(() => {
    scribe.flush();
    for (const listener of renderListeners) listener();
  });

  return {
    pid: pty.pid,
    write: pty.write,
    resize,
    onOutput: (listener) => subscribe(outputListeners, listener),
    onRender: (listener) => subscribe(renderListeners, listener),
    view: () => viewScreen(emulator),
    serialize: createSerializer(emulator),
    exited: pty.exited.then(finish),
  };
}

function subscribe<T>(listeners: Set<T>, listener: T): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
