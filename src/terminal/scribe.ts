import type { Terminal as Emulator } from '@xterm/headless';
import type { Log } from './log.js';
import { createRepeatFilter } from './repeats.js';
import { beforeTopRowLeaves, viewScreen } from './screen.js';
import { endsInLongWord, mayContinueWord } from './wrapping.js';

interface Scribe {
  /** Writes the lines that have left the screen. */
  flush(): void;
  /** Takes all that is on the screen, before it is lost. */
  takeScreen(): void;
}

const LONGEST_LINE = 64 * 1024;
const ALTERNATE_SCREEN_MODES = [47, 1047, 1049];

/** Copies each line of the screen to the log once, just before it is scrolled off or cleared. */
export function attachScribe(emulator: Emulator, log: Log): Scribe {
  const repeats = createRepeatFilter();
  let lines: string[] = [];
  let unfinished: string | undefined;
  let isInLongWord = false;

  function finishLine(): void {
    const line = unfinished?.trimEnd();
    if (line !== undefined && repeats.isNew(line)) lines.push(line);
    unfinished = undefined;
  }

  function takeRow(index: number): void {
    const buffer = emulator.buffer.active;
    const row = buffer.getLine(buffer.baseY + index);
    const text = row?.translateToString(true) ?? '';
    const continuesWord = isInLongWord && !row?.isWrapped && mayContinueWord(text);
    unfinished = (unfinished ?? '') + (continuesWord ? text.trimStart() : text);
    isInLongWord = endsInLongWord(text, emulator.cols);
    if (!continuesBelow(index) || unfinished.length > LONGEST_LINE) finishLine();
  }

  function continuesBelow(index: number): boolean {
    const buffer = emulator.buffer.active;
    const next = index + 1 < emulator.rows ? buffer.getLine(buffer.baseY + index + 1) : undefined;
    if (!next) return false;
    return next.isWrapped || (isInLongWord && mayContinueWord(next.translateToString(true)));
  }

  function takeRows(count: number): void {
    for (let index = 0; index < Math.min(count, emulator.rows); index++) takeRow(index);
  }

  function takeScreen(): void {
    takeRows(viewScreen(emulator).lines.findLastIndex((line) => line !== '') + 1);
    finishLine();
    repeats.expectReprint();
  }

  beforeTopRowLeaves(emulator, () => takeRow(0));
  // Each handler returns false, so that the emulator goes on to carry the sequence out.
  const { parser } = emulator;
  parser.registerCsiHandler({ final: 'J' }, ([mode]) => {
    const { cursorX, cursorY } = emulator.buffer.active;
    if (mode === 2 || (!mode && cursorX === 0 && cursorY === 0)) takeScreen();
    return false;
  });
  parser.registerCsiHandler({ final: 'S' }, ([count]) => {
    takeRows(Number(count) || 1);
    return false;
  });
  parser.registerCsiHandler({ prefix: '?', final: 'l' }, (modes) => {
    const switches = ALTERNATE_SCREEN_MODES.some((mode) => modes.includes(mode));
    if (switches && emulator.buffer.active.type === 'alternate') takeScreen();
    return false;
  });
  parser.registerEscHandler({ final: 'c' }, () => {
    takeScreen();
    return false;
  });

  return {
    takeScreen,
    flush(): void {
      if (lines.length > 0) log.write(lines);
      lines = [];
    },
  };
}
