// Temporal Cloud bills each heartbeat, so a job sends one only with news, or in order not to be given up.
import type { Progress } from '../schedule/events.js';
import { HEARTBEAT_INTERVAL } from './fleet.js';

/** Two in a row may be lost. */
const BEATS_IN_TIMEOUT = 4;

export interface Heartbeats {
  /** A new activity or a held call is sent at once. A new cost waits for the next heartbeat. */
  report(progress: Progress): void;
  beat(): void;
  stop(): void;
}

export function startHeartbeats(timeoutMs: number, send: (progress: Progress | undefined) => void): Heartbeats {
  let latest: Progress | undefined;
  let timer: NodeJS.Timeout | undefined;
  function beat(): void {
    clearTimeout(timer);
    timer = setTimeout(beat, Math.max(HEARTBEAT_INTERVAL, timeoutMs / BEATS_IN_TIMEOUT));
    send(latest);
  }
  beat();
  return {
    report(progress): void {
      const isNews = newsOf(progress) !== (latest && newsOf(latest));
      latest = progress;
      if (isNews) beat();
    },
    beat,
    stop: () => clearTimeout(timer),
  };
}

function newsOf({ doing, held }: Progress): string {
  return JSON.stringify([doing, held.map(({ callId }) => callId)]);
}
