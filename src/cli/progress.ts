import pc from 'picocolors';
import { formatDuration, SECOND } from '../core/duration.js';
import type { JournalEvent } from '../core/events.js';
import type { RunView } from '../core/fold.js';
import { oneLine } from '../core/text.js';
import { inert } from '../report/inert.js';
import { formatSpending } from '../report/phrases.js';
import { describeEvent } from '../report/progress.js';
import { useColor } from './shared.js';

/** A reader that does not read must not fill the supervisor's memory. */
export const MOST_UNSENT = 1024 * 1024;

interface Progress {
  show(event: JournalEvent, view: RunView): void;
  /** Says nothing until it is released, as another program has the terminal. */
  hold(): void;
  release(): void;
  close(): void;
}

/** On a terminal, what matters scrolls by above one live line. A pipe gets a plain line for everything. */
export function showProgress(interactive: boolean): Progress {
  const { stderr } = process;
  const isLive = stderr.isTTY && process.env.TERM !== 'dumb' && !interactive;
  const colors = pc.createColors(useColor(stderr));
  const erase = isLive ? '\r\x1b[2K' : '';
  let latest: RunView | undefined;
  let isHeld = false;

  function write(lines: string): void {
    if (isHeld || stderr.writableLength > MOST_UNSENT) return;
    // Without wrapping, a line that is too wide cannot leave a row behind.
    const live =
      isLive && latest && !latest.ending ? `\x1b[?7l${colors.dim(liveLine(latest, stderr.columns))}\x1b[?7h` : '';
    if (erase || lines) stderr.write(erase + lines + live);
  }

  const clock = isLive ? setInterval(() => write(''), SECOND) : undefined;
  return {
    show(event, view): void {
      latest = view;
      const isRoutine = event.type === 'decision' && event.decision === 'allow';
      const text = isLive && isRoutine ? undefined : describeEvent(event, view);
      if (text === undefined && event.type !== 'decision' && event.type !== 'status') return;
      const time = colors.dim(`[${clockTime(event.at - view.started.at)}]`);
      const paint = isNotable(event) ? colors.yellow : String;
      write((text?.split('\n') ?? []).map((line) => `${time} ${paint(inert(line))}\n`).join(''));
    },
    hold(): void {
      isHeld = true;
    },
    release(): void {
      isHeld = false;
    },
    close(): void {
      clearInterval(clock);
      latest = undefined;
      write('');
    },
  };
}

function isNotable(event: JournalEvent): boolean {
  if (event.type === 'decision') return event.decision !== 'allow';
  return ['warning', 'held', 'recovery_started', 'taken_over', 'provider_fault', 'told'].includes(event.type);
}

export function clockTime(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / SECOND);
  return [Math.floor(seconds / 60), seconds % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

function liveLine(
  { started, state, stage, activity, decisions, usage, currentCall }: RunView,
  columns: number,
): string {
  const doing = state === 'running' ? activity.replaceAll('_', ' ') : state;
  const parts = [
    stage,
    formatDuration(Math.max(SECOND, Date.now() - started.at)),
    `${decisions.allowed} allowed, ${decisions.denied} denied`,
    formatSpending(usage),
    activity === 'working' || activity === 'quiet' ? (currentCall ?? doing) : doing,
  ];
  return oneLine(parts.filter(Boolean).join(' · '), Math.max(20, (columns || 80) - 1));
}
