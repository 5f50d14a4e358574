import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/duration.js';
import { printable } from '../../core/text.js';
import { awakeNow } from '../../system/awake-time.js';
import type { Terminal } from '../../terminal/terminal.js';
import type { ChatKeys } from '../settings/keybindings.js';
import { type Focus, identityOf, type Menu, readFocus } from './focus.js';

export const KEYS = { up: '\x1b[A', down: '\x1b[B', enter: '\r', escape: '\x1b' };

/** The agent's terminal, for as long as `signal` lets us use it. */
export interface Keyboard {
  terminal: Terminal;
  signal: AbortSignal;
}

export function focusOf({ terminal }: Keyboard): Focus {
  return readFocus(terminal.view());
}

export async function waitUntil({ signal }: Keyboard, isSo: () => boolean, limit: number): Promise<boolean> {
  for (const start = awakeNow(); !isSo(); await sleep(20, undefined, { signal })) {
    if (awakeNow() - start >= limit) return false;
  }
  return true;
}

/** Moves the cursor to the label, and presses Enter only once it is seen there. Menus move, and ignore letters. */
export async function choose(keyboard: Keyboard, menu: Menu, label: RegExp): Promise<string | undefined> {
  const target = menu.options.findIndex((option) => label.test(option));
  const cursor = (): number | undefined => {
    const focus = focusOf(keyboard);
    return focus.kind === 'menu' && identityOf(focus) === identityOf(menu) ? focus.selected : undefined;
  };
  for (let presses = 0; target !== -1 && presses <= 2 * menu.options.length; presses++) {
    const at = cursor();
    if (at === undefined) return undefined;
    if (at === target) {
      keyboard.terminal.write(KEYS.enter);
      return menu.options[target];
    }
    keyboard.terminal.write(at < target ? KEYS.down : KEYS.up);
    // A key that is only late must not be sent twice: the cursor would end one past where it was seen.
    if (!(await waitUntil(keyboard, () => cursor() !== at, 3 * SECOND))) return undefined;
  }
  return undefined;
}

export interface Typing {
  text: string;
  interrupt: boolean;
  keys?: ChatKeys;
  personIsTyping(): boolean;
  promptsHeard(): number;
}

/**
 * Types a prompt. Esc may put an unanswered prompt back in the box and drop it from the conversation, so what is in
 * the box is kept, and the text goes after it.
 */
export async function typePrompt(keyboard: Keyboard, typing: Typing): Promise<void> {
  const { terminal, signal } = keyboard;
  const box = (): Extract<Focus, { kind: 'input' }> | undefined => {
    const focus = focusOf(keyboard);
    return focus.kind === 'input' ? focus : undefined;
  };
  const untilFree = async (): Promise<void> => {
    while (!box() || typing.personIsTyping()) await sleep(100, undefined, { signal });
  };

  await untilFree();
  if (typing.interrupt) terminal.write(typing.keys?.cancel ?? KEYS.escape);
  await waitUntil(keyboard, () => box()?.busy === false, 3 * SECOND);
  // A lone Esc is told from the start of a key by the pause after it.
  if (typing.interrupt) await sleep(300, undefined, { signal });
  await untilFree();

  const before = typing.promptsHeard();
  const shown = terminal.view().lines.join('\n');
  // A long paste reaches the model marked as pasted material, so the first line, which says what to do, goes apart.
  const [lead = '', ...rest] = printable(typing.text).split('\n');
  terminal.write(paste(`${box()?.hasText ? '\n\n' : ''}${lead} `));
  if (rest.length > 0) terminal.write(paste(`\n${rest.join('\n')} `));
  await waitUntil(keyboard, () => box()?.hasText === true && terminal.view().lines.join('\n') !== shown, 3 * SECOND);

  for (let presses = 0; presses < 3 && box()?.hasText; presses++) {
    terminal.write(typing.keys?.submit ?? KEYS.enter);
    const isTaken = (): boolean => typing.promptsHeard() > before || box()?.hasText !== true;
    if (await waitUntil(keyboard, isTaken, 3 * SECOND)) return;
  }
}

function paste(text: string): string {
  return `\x1b[200~${text}\x1b[201~`;
}
