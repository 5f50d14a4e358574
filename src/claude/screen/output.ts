import type { ScreenView } from '../../terminal/screen.js';
import { unwrapScreen } from '../../terminal/wrapping.js';
import { RULE, readFocus } from './focus.js';

const USING_CREDITS = /\bnow using (usage credits|extra usage)\b/i;

/** Whether the rows under the input box say that paid credits are in use. No hook or file of Claude Code tells that. */
export function showsCredits(view: ScreenView): boolean {
  const footer = view.lines.slice(view.lines.findLastIndex((line) => RULE.test(line)) + 1);
  return footer.some((line) => USING_CREDITS.test(line)) && readFocus(view).kind === 'input';
}

/** The agent's last message, for when no hook brings it. */
export function readLastMessage({ lines }: ScreenView): string | null {
  const box = lines.findLastIndex((line) => /^[❯>](\s|$)/.test(line));
  const start = lines.findLastIndex((line, row) => row < box && /^[●⏺❯>] /.test(line));
  if (/^[❯>]/.test(lines[start] ?? '')) return null;
  const end = lines.findIndex((line, row) => row > start && /^\S/.test(line));
  const rows = lines.slice(Math.max(0, start), end).map((line) => line.slice(2));
  return rows.join('\n').trim() || null;
}

/** The last rows that say something, without the input box and what stands under it. */
export function readLastOutput(view: ScreenView): string {
  const rules = view.lines.flatMap((line, row) => (RULE.test(line) ? [row] : []));
  const end = readFocus(view).kind === 'input' ? rules.at(-2) : undefined;
  const text = unwrapScreen({ ...view, lines: view.lines.slice(0, end) });
  const rows = text.split('\n').filter((line) => line !== '' && !/^[─╌]+$/.test(line));
  return rows.slice(-20).join('\n');
}
