import type { JournalEvent } from '../../core/events.js';
import type { Result } from '../../core/result.js';
import { oneLine, plural } from '../../core/text.js';
import { readJsonLines } from '../../journal/lines.js';
import { type Markup, markup } from '../markup.js';
import { describeEvent, type Entry } from './entries.js';
import { sizeOf } from './excerpt.js';
import { positionIn, type Replay } from './replay.js';

const JOURNAL_BYTES = 16 * 1024 * 1024;
const PLAIN_LIMIT = 300;
const NOTABLE_LIMIT = 3000;
const TEXT_LIMIT = 300;
/** The screen shows a call a moment after its hook was heard. */
const DRAW_DELAY_MS = 150;

type Moment = Entry & { at: number; order: number };

/** The newest moments of one kind, and how many there were in all. */
interface Window {
  kept: Moment[];
  seen: number;
  limit: number;
}

export function renderTimeline(result: Result, journal: string, replay: Replay | undefined): Markup {
  const size = sizeOf(journal);
  const plain: Window = { kept: [], seen: 0, limit: PLAIN_LIMIT };
  const notable: Window = { kept: [], seen: 0, limit: NOTABLE_LIMIT };
  const startedAt = Date.parse(result.startedAt);
  let endedAt: number | undefined;
  for (const line of size === 0 ? [] : readJsonLines({ path: journal, offset: Math.max(0, size - JOURNAL_BYTES) })) {
    if (typeof line.at !== 'number') continue;
    if (line.type === 'verdict') endedAt ??= line.at;
    const entry = describeEvent(line as unknown as JournalEvent, result.worktree?.path ?? result.project);
    if (!entry) continue;
    const window = entry.tone === 'plain' ? plain : notable;
    window.kept[window.seen % window.limit] = { ...entry, at: line.at, order: plain.seen + notable.seen };
    window.seen += 1;
  }

  const moments = [...plain.kept, ...notable.kept].sort((a, b) => a.order - b.order);
  const verdict = verdictMoment(result, endedAt ?? startedAt + result.durationMs);
  const notes = [
    size === 0 && 'The journal is missing.',
    size > JOURNAL_BYTES && 'The journal is too long to show, so this is its end.',
    leftOut(plain, 'earlier allowed call'),
    leftOut(notable, 'other early event'),
  ].filter(Boolean);
  return markup`<section id="timeline"><h2>Timeline${replay && markup` <small>click an event to see its screen</small>`}</h2>
${notes.length > 0 && markup`<p class="note">${notes.join(' ')}</p>`}
<ol>${[...moments, verdict].map((moment) => renderMoment(moment, startedAt, replay))}</ol>
</section>`;
}

function verdictMoment({ verdict, summary }: Result, at: number): Entry & { at: number } {
  return { at, tone: verdict === 'PASS' ? 'good' : 'bad', label: verdict, text: summary };
}

function leftOut({ kept, seen }: Window, noun: string): string | false {
  return seen > kept.length && `Left out: ${plural(seen - kept.length, noun)}.`;
}

function renderMoment(moment: Entry & { at: number }, startedAt: number, replay: Replay | undefined): Markup {
  const { at, tone, label, text, detail } = moment;
  const position = replay && positionIn(replay, at + DRAW_DELAY_MS);
  const action = position === undefined ? markup`disabled` : markup`data-seek="${position.toFixed(3)}"`;
  return markup`<li><button type="button" ${action}><time>${formatClock(at - startedAt)}</time><b class="tag ${tone}">${label}</b>
<span>${shorten(text)}${typeof detail === 'string' && markup`<small>${shorten(detail)}</small>`}</span></button></li>`;
}

function shorten(text: string): string {
  return oneLine(text.slice(0, 4 * TEXT_LIMIT), TEXT_LIMIT);
}

function formatClock(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
