import type { IBufferCell, IBufferLine } from '@xterm/headless';
import { type Markup, markup } from '../../report/markup.js';
import type { Screenshot } from '../../terminal/console.js';
import { createEmulator } from '../../terminal/screen.js';

const NAMED_COLOURS = ['#3b4350', '#ff8585', '#56cf80', '#e9b44f', '#82b1ff', '#d0a0ff', '#6fd3dd', '#dde3ea'];

/** The terminal's screen as coloured text. The escape sequences end here: only characters and colours go on. */
export async function renderScreen({ cols, rows, drawing }: Screenshot): Promise<Markup> {
  const emulator = createEmulator(cols, rows);
  await new Promise<void>((resolve) => emulator.write(drawing, resolve));
  const lines = Array.from({ length: rows }, (_, row) => emulator.buffer.active.getLine(row) ?? []).flat();
  const used = lines.findLastIndex((line) => line.translateToString().trim() !== '') + 1;
  const shown = lines.slice(0, used).map(renderLine);
  emulator.dispose();
  return markup`<pre class="terminal" tabindex="0" aria-label="What the agent shows"><div>${shown}</div></pre>`;
}

function renderLine(line: IBufferLine): Markup {
  const spans: { style: string; text: string }[] = [];
  for (let column = 0; column < line.length; column++) {
    const cell = line.getCell(column);
    if (!cell || cell.getWidth() === 0) continue;
    const [style, text, last] = [styleOf(cell), cell.getChars() || ' ', spans.at(-1)];
    if (last?.style === style) last.text += text;
    else spans.push({ style, text });
  }
  return markup`<div>${spans.map(({ style, text }) => (style ? markup`<span style="${style}">${text}</span>` : text))}</div>`;
}

function styleOf(cell: IBufferCell): string {
  return [
    !cell.isFgDefault() && `color:${colourOf(cell.getFgColor(), cell.isFgRGB())}`,
    !cell.isBgDefault() && `background:${colourOf(cell.getBgColor(), cell.isBgRGB())}`,
    cell.isBold() && 'font-weight:700',
    cell.isDim() && 'opacity:.7',
  ]
    .filter(Boolean)
    .join(';');
}

/** The 256 colours are 16 with names, a cube of 6 by 6 by 6, and 24 greys. */
function colourOf(code: number, isRgb: boolean): string | undefined {
  if (isRgb) return `#${code.toString(16).padStart(6, '0')}`;
  if (code < 16) return NAMED_COLOURS[code % 8];
  const steps = [36, 6, 1].map((size) => Math.floor((code - 16) / size) % 6);
  return `rgb(${steps.map((step) => (code >= 232 ? 8 + 10 * (code - 232) : step && 55 + 40 * step)).join(' ')})`;
}
