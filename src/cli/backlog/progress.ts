import pc from 'picocolors';
import { describeBacklogEvent } from '../../backlog/report/events.js';
import { renderLive } from '../../backlog/report/live.js';
import { resultOfBacklog } from '../../backlog/result.js';
import type { Stamped } from '../../backlog/schedule/events.js';
import type { BacklogState } from '../../backlog/schedule/state.js';
import { inertLine } from '../../report/inert.js';
import { clockTime, MOST_UNSENT } from '../progress.js';
import { useColor } from '../shared.js';

const REDRAW_MS = 500;
/** The live rows show the others. */
const NOTABLE: Stamped['type'][] = [
  'took_over',
  'rehearsed',
  'rehearsal_given_up',
  'progress',
  'set_back',
  'limit_reached',
  'may_sleep',
  'halted',
  'merge_given_up',
];

/** A terminal gets a live row for each task, with what matters scrolling by above. A pipe gets plain lines. */
export function showBacklog(): { show(event: Stamped, state: BacklogState): void; close(): void } {
  const { stderr } = process;
  const isLive = stderr.isTTY && process.env.TERM !== 'dumb';
  const color = useColor(stderr);
  let latest: BacklogState | undefined;
  let drawn = 0;
  let lastText = '';

  function write(lines: string): void {
    if (stderr.writableLength > MOST_UNSENT) return;
    const screen = { columns: stderr.columns || 80, rows: stderr.rows || 24, color };
    const rows =
      isLive && latest ? renderLive(resultOfBacklog(latest, { now: Date.now(), isAbandoned: false }), screen) : [];
    const erase = drawn > 0 ? `\r\x1b[${drawn}A\x1b[J` : '';
    // Without wrapping, a row that is too wide cannot leave a line behind.
    stderr.write(erase + lines + (rows.length > 0 ? `\x1b[?7l${rows.join('\n')}\n\x1b[?7h` : ''));
    drawn = rows.length;
  }

  const clock = isLive ? setInterval(() => write(''), REDRAW_MS) : undefined;
  return {
    show(event, state): void {
      latest = state;
      const text = isLive && !NOTABLE.includes(event.type) ? undefined : describeBacklogEvent(event, state);
      if (text === undefined || text === lastText) return;
      lastText = text;
      write(`${pc.createColors(color).dim(`[${clockTime(event.at - state.started.at)}]`)} ${inertLine(text, 1000)}\n`);
    },
    close(): void {
      clearInterval(clock);
      latest = undefined;
      write(isLive ? '\n' : '');
    },
  };
}
