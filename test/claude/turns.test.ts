import { expect, test, vi } from 'vitest';
import { createTurnReader } from '../../src/claude/screen/turns.js';

const IDLE_BOX = { kind: 'input', busy: false, hasText: false, tokens: undefined } as const;

test('a turn that begins and ends between two looks at the screen is reported, and each turn only once', () => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  const messages: string[] = [];
  const turns = createTurnReader({ observe: ({ message }) => messages.push(message), expect: () => 1 } as never);
  function standStill(text: string) {
    const view = { lines: [`● ${text}`, '❯'] } as never;
    turns.read(IDLE_BOX, view);
    now.mockReturnValue(performance.now() + 60_000);
    turns.read(IDLE_BOX, view);
  }

  standStill('Not yet.');
  standStill('Not yet, drawn anew.');
  turns.expectTurn();
  standStill('Done.');
  expect(messages).toEqual(['Not yet.', 'Done.']);
});
