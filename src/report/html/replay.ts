import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { formatDuration } from '../../core/duration.js';
import { parseObject } from '../../core/fields.js';
import type { Result } from '../../core/result.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { type Markup, markup } from '../markup.js';
import { readExcerpt, sizeOf } from './excerpt.js';

/** Of a longer recording the end is kept, since that is what explains a verdict. */
const REPLAY_BYTES = 4 * 1024 * 1024;
const HEADER_BYTES = 4096;

export interface Replay {
  cols: number;
  rows: number;
  /** When the recording began, in epoch milliseconds. */
  openedAt: number;
  /** The seconds that were left out at its start. */
  skipped: number;
  /** Asciicast event lines. The browser parses them, which keeps that work off the run's way out. */
  events: Buffer;
}

/** Undefined in a broken installation, which should cost the replay and not the report. */
export function readPlayer(): { script: string; style: string } | undefined {
  const { resolve } = createRequire(import.meta.url);
  const read = (name: string): string => readFileSync(resolve(`asciinema-player/dist/bundle/${name}`), 'utf8');
  return tolerate([...OUT_OF_REACH, 'MODULE_NOT_FOUND'], () => ({
    script: read('asciinema-player.min.js'),
    style: read('asciinema-player.css'),
  }));
}

export function readReplay(path: string): Replay | undefined {
  const head = readExcerpt(path, 0, HEADER_BYTES);
  const headerEnd = head.indexOf('\n');
  const { width, height, timestamp, timestamp_ms: exact } = parseObject(head.toString('utf8', 0, headerEnd)) ?? {};
  if (typeof width !== 'number' || typeof height !== 'number' || typeof timestamp !== 'number') return undefined;

  const start = Math.max(headerEnd, sizeOf(path) - REPLAY_BYTES);
  const tail = readExcerpt(path, start, REPLAY_BYTES);
  const events = tail.subarray(tail.indexOf('\n') + 1, tail.lastIndexOf('\n') + 1);
  const firstTime = Number.parseFloat(events.toString('utf8', 1, 32));
  if (Number.isNaN(firstTime)) return undefined;
  // Recordings of the first release have only the whole second.
  const openedAt = typeof exact === 'number' ? exact : timestamp * 1000;
  return { cols: width, rows: height, openedAt, skipped: start > headerEnd ? firstTime : 0, events };
}

/** Where in the replay a moment lies, in seconds, unless it was left out. */
export function positionIn(replay: Replay, at: number): number | undefined {
  const seconds = (at - replay.openedAt) / 1000 - replay.skipped;
  return seconds < 0 && replay.skipped > 0 ? undefined : Math.max(0, seconds);
}

export function renderReplay({ lastOutput }: Result, replay: Replay | undefined): Markup {
  const lastScreen = lastOutput && markup`<pre class="block">${lastOutput}</pre>`;
  if (!replay) {
    return markup`<section id="terminal" class="card"><h2>Replay</h2><p class="note">There is no recording to replay.</p>${lastScreen}</section>`;
  }
  const cut =
    replay.skipped > 0 &&
    markup`<p class="note">The first ${formatDuration(replay.skipped * 1000)} of the recording are left out for size,
      so the screen may be incomplete. The log has the whole run.</p>`;
  return markup`<section id="terminal" class="card"><h2>Replay</h2>${cut}
<p class="note when-narrow">The replay is wider than this page. Scroll it sideways.</p>
<div class="screen"><div id="player" data-cols="${replay.cols}" data-rows="${replay.rows}" data-skipped="${replay.skipped}"></div></div>
<div id="last-screen"><p class="note">The replay needs scripts, which are blocked here. This is the last output.</p>${lastScreen}</div>
<script id="recording" type="text/plain">${{ source: replay.events.toString('base64') }}</script>
</section>`;
}
