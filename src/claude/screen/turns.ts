import type { Link } from '../../agent/link.js';
import { SECOND } from '../../core/duration.js';
import { awakeNow } from '../../system/awake-time.js';
import type { ScreenView } from '../../terminal/screen.js';
import type { Focus } from './focus.js';
import { readLastMessage } from './output.js';

const IDLE = 3 * SECOND;

/** Reports a rising token count. A moving spinner is no progress: it turns during a hung request too. */
export function createTokenReader(link: Link): (focus: Focus) => void {
  let last = 0;
  return (focus) => {
    if (focus.kind !== 'input' || focus.tokens === undefined) return;
    if (focus.tokens > last) link.observe({ type: 'progress', by: 'model' });
    last = focus.tokens;
  };
}

interface TurnReader {
  read(focus: Focus, view: ScreenView): void;
  /** Call it when a prompt has been typed. A short turn can begin and end between two looks at the screen. */
  expectTurn(): void;
}

/** Where no hook of any kind runs, a turn is over once the input box has stood idle and the screen still. */
export function createTurnReader(link: Link): TurnReader {
  let still = { picture: '', since: 0, reported: false };
  return {
    read(focus, view): void {
      const isIdle = focus.kind === 'input' && !focus.busy && !focus.hasText;
      const picture = isIdle ? view.lines.join('\n') : '';
      if (picture !== still.picture) still = { picture, since: awakeNow(), reported: isIdle && still.reported };
      if (!isIdle || still.reported || awakeNow() - still.since < IDLE) return;
      still.reported = true;
      link.observe({ type: 'stop', request: link.expect(() => {}), message: readLastMessage(view), background: [] });
    },
    expectTurn(): void {
      still = { picture: '', since: 0, reported: false };
    },
  };
}
