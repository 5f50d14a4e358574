import { expect, test } from 'vitest';
import { createTurnReader } from '../../src/claude/screen/turns.js';
import { passAwake } from '../support/time.js';

const IDLE_BOX = { kind: 'input', busy: false, hasText: false, tokens: undefined } as const;

test('a turn that begins and ends between two looks at the screen is reported, and each turn only once', () => {
  const messages: string[] = [];
  const turns = createTurnReader({ observe: ({ message }) => messages.push(message), expect: () => 1 } as never);
  function standStill(text: string) {
    const view = { lines: [`● ${text}`, '❯'] } as never;
    turns.read(IDLE_BOX, view);
    passAwake(60_000);
    turns.read(IDLE_BOX, view);
  }

  standStill('Not yet.');
  standStill('Not yet, drawn anew.');
  turns.expectTurn();
  standStill('Done.');
  expect(messages).toEqual(['Not yet.', 'Done.']);
});
