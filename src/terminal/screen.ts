import serializeAddon from '@xterm/addon-serialize';
import xterm, { type Terminal as Emulator } from '@xterm/headless';

export interface ScreenView {
  /** The visible rows, right-trimmed. */
  lines: string[];
  /** Whether each row continues the one above. */
  wrapped: boolean[];
  cols: number;
  cursor: { row: number; column: number; visible: boolean };
  bracketedPaste: boolean;
}

/** What xterm has no public API for. */
interface EmulatorCore {
  coreService: { isCursorHidden: boolean };
  _bufferService: { buffer: { scrollTop: number }; scroll(...args: unknown[]): void };
}

/** There is no scrollback: the log takes each row as it leaves. */
export function createEmulator(cols: number, rows: number): Emulator {
  return new xterm.Terminal({ cols, rows, scrollback: 0, allowProposedApi: true, logLevel: 'off' });
}

export function viewScreen(emulator: Emulator): ScreenView {
  const buffer = emulator.buffer.active;
  const rows = Array.from({ length: emulator.rows }, (_, row) => buffer.getLine(buffer.baseY + row));
  return {
    lines: rows.map((row) => row?.translateToString(true).trimEnd() ?? ''),
    wrapped: rows.map((row) => row?.isWrapped ?? false),
    cols: emulator.cols,
    cursor: { row: buffer.cursorY, column: buffer.cursorX, visible: !coreOf(emulator).coreService.isCursorHidden },
    bracketedPaste: emulator.modes.bracketedPasteMode,
  };
}

/** Returns a function that gives the escape sequences to redraw the screen, modes included. */
export function createSerializer(emulator: Emulator): () => string {
  const addon = new serializeAddon.SerializeAddon();
  emulator.loadAddon(addon);
  return () =>
    `\x1b[0m\x1b[H\x1b[2J${addon.serialize()}\x1b[?25${coreOf(emulator).coreService.isCursorHidden ? 'l' : 'h'}`;
}

/** Calls back while the top row can still be read. xterm's own `onScroll` comes too late, and for other reasons too. */
export function beforeTopRowLeaves(emulator: Emulator, listener: () => void): void {
  const service = coreOf(emulator)._bufferService;
  const scroll = service.scroll.bind(service);
  service.scroll = (...args): void => {
    if (service.buffer.scrollTop === 0) listener();
    scroll(...args);
  };
}

function coreOf(emulator: Emulator): EmulatorCore {
  return (emulator as unknown as { _core: EmulatorCore })._core;
}
