import type { Link } from '../../agent/link.js';
import type { Answer } from '../../core/agent.js';
import type { Decision } from '../../core/decision.js';
import { SECOND } from '../../core/duration.js';
import { clip } from '../../core/text.js';
import { awakeNow } from '../../system/awake-time.js';
import type { BoundedRegex } from '../../system/regex.js';
import type { Heard } from '../hooks/listener.js';
import { type Approval, NO, readApproval, YES } from './approvals.js';
import { cureFor, findKnownDialog, type KnownDialog } from './dialogs.js';
import { type Focus, identityOf } from './focus.js';
import { choose, focusOf, KEYS, type Keyboard, waitUntil } from './keyboard.js';

/**
 * How long a dialog must stand unchanged before it is acted on. A hook gets the first word on any prompt, and one
 * that has just been answered may only be lingering: a second Enter would fall on whatever comes next.
 */
const PATIENCE = { drawn: 120, hook: 1.5 * SECOND, again: SECOND, unknown: 3 * SECOND };

const UNREADABLE: Decision = {
  decision: 'deny',
  rule: 'unreadable prompt',
  part: '',
  reason: 'Its prompt cannot be read whole on the screen. Use a shorter command, or put it in a script file.',
  unmatched: false,
  writes: false,
};

export interface Reading {
  keyboard: Keyboard;
  link: Link;
  heard: Heard;
  interactive: boolean;
  screenOnly: boolean;
  extractPatterns: BoundedRegex[];
  personIsTyping(): boolean;
  /** Called before a known dialog is answered. */
  onDialog(dialog: KnownDialog): void;
  type(text: string): void;
}

/** Returns the function that looks at the screen and deals with whatever holds the focus. */
export function createDialogReader(reading: Reading): (focus: Focus) => void {
  const { link, heard, interactive, screenOnly } = reading;
  let standing = { identity: '', since: 0 };
  let lastAnswered = '';
  let isActing = false;

  function act(work: () => Promise<void>): void {
    isActing = true;
    lastAnswered = standing.identity;
    link.background(async () => {
      await work();
      standing = { identity: '', since: 0 };
      isActing = false;
    });
  }

  return (focus) => {
    const now = awakeNow();
    const identity = identityOf(focus);
    if (identity !== standing.identity || reading.personIsTyping()) standing = { identity, since: now };
    if (isActing || focus.kind === 'input' || focus.kind === 'nothing' || heard.waiting > 0) return;
    const age = now - Math.max(standing.since, heard.lastHttp ?? 0);
    if (identity === lastAnswered && age < PATIENCE.again) return;

    // An approval shows the agent's own text, so it is never taken for another dialog.
    const approval = readApproval(focus, reading.extractPatterns);
    const isApproval = approval && (screenOnly || focus.kind === 'menu' || approval.call);
    const known = approval ? undefined : findKnownDialog(focus);
    if (known && !(interactive && known.personal)) {
      if (age >= PATIENCE.drawn) act(() => answerDialog(reading, focus, known));
    } else if (interactive) {
      // The rest is the person's.
    } else if (isApproval) {
      if (age >= (screenOnly ? PATIENCE.drawn : PATIENCE.hook)) act(() => answerApproval(reading, focus, approval));
    } else if (age >= PATIENCE.unknown) {
      link.observe({ type: 'fault', reason: 'unknown_dialog', summary: cureFor(focus), trigger: identity.trim() });
    }
  };
}

async function answerDialog(reading: Reading, focus: Focus, dialog: KnownDialog): Promise<void> {
  const { keyboard, link } = reading;
  const { name, answer } = dialog;
  reading.onDialog(dialog);
  if (answer === 'escape') keyboard.terminal.write(KEYS.escape);
  const chosen = answer === 'escape' || focus.kind !== 'menu' ? 'Esc' : await choose(keyboard, focus, answer);
  if (chosen === undefined) return;
  // A dialog that has only just opened may miss a key, and is then answered again.
  if (await waitUntil(keyboard, () => identityOf(focusOf(keyboard)) !== identityOf(focus), 2 * SECOND)) {
    link.observe({ type: 'dialog', name, answer: chosen });
  }
}

async function answerApproval(reading: Reading, focus: Focus, { call, shown }: Approval): Promise<void> {
  const { keyboard, link } = reading;
  const answer = await new Promise<Answer>((resolve) => {
    const asked = call ?? { tool: 'Prompt', input: { description: clip(shown, 2000) } };
    link.observeCall(
      { ...asked, cwd: reading.heard.cwd },
      {
        request: link.expect(resolve),
        via: 'screen',
        agent: 'main',
        ...(!call && { judgement: UNREADABLE }),
      },
    );
  });
  if (answer.kind === 'halt' || identityOf(focusOf(keyboard)) !== identityOf(focus)) return;

  const isAllowed = answer.kind === 'allow';
  // A menu ignores keys for a moment after it opens.
  for (let tries = focus.kind === 'menu' ? 3 : 1; tries > 0; tries--) {
    if (focus.kind === 'menu') await choose(keyboard, focus, isAllowed ? YES : NO);
    else keyboard.terminal.write(`${isAllowed ? 'y' : 'n'}${KEYS.enter}`);
    // The next prompt may read the same, so all of the screen tells whether this one is gone.
    const answered = pictureOf(keyboard);
    const isGone = (): boolean =>
      identityOf(focusOf(keyboard)) !== identityOf(focus) || pictureOf(keyboard) !== answered;
    if (await waitUntil(keyboard, isGone, 2 * SECOND)) break;
  }
  // No ends the turn, and the agent waits to be told why.
  if (answer.kind === 'deny' && focus.kind === 'menu') reading.type(`${answer.reason} Go on with the task.`);
}

/** The screen, less what blinks, counts or marks a choice. */
function pictureOf({ terminal }: Keyboard): string {
  return terminal
    .view()
    .lines.join('\n')
    .replace(/[●⏺❯✔\d ]/g, '');
}
