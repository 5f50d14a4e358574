/** An event of the timeline, in seconds of the replay. */
export interface Moment {
  at: number;
  /** NaN for the last event. */
  nextAt: number;
  /** Text that the event's screen shows. */
  cue: string | undefined;
}

interface Replay {
  show(moment: Moment): void;
  /** Called when the replay plays, or the reader seeks in it. */
  onMove(listener: (seconds: number) => void): void;
}

interface Player {
  pause(): Promise<unknown>;
  seek(seconds: number): Promise<unknown>;
  getCurrentTime(): number | Promise<number>;
}

type Output = [seconds: number, kind: string, data: string];

declare const AsciinemaPlayer: { create(source: { data: unknown[] }, stage: Element, options: object): Player };

const LONGEST_SETTLING = 1;
/** How far past an event its screen is looked for. */
const SEARCH = { seconds: 5, frames: 60 };
const FOLLOW_MS = 150;

export function openReplay(): Replay | undefined {
  const stage = document.getElementById('player');
  if (!stage) return undefined;
  const { cols, rows, skipped } = stage.dataset;
  const outputs = readOutputs(Number(skipped));
  const times = outputs.map(([seconds]) => seconds);
  const end = times.at(-1) ?? 0;
  const header = { version: 2, width: Number(cols), height: Number(rows) };
  const options = { preload: true, controls: true, fit: 'width', theme: 'chaperone' };
  const player = AsciinemaPlayer.create({ data: [header, ...outputs] }, stage, options);
  (document.getElementById('last-screen') as HTMLElement).hidden = true;

  let wanted: Moment | undefined;
  let position: number | undefined;

  async function seekAndFind(seconds: number, cue = ''): Promise<boolean> {
    await player.seek(Math.min(seconds + 0.0005, end));
    // The player draws in the frame after a seek.
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    return squeeze(stage?.textContent ?? '').includes(squeeze(cue));
  }

  /** The agent draws a call some time after it was judged, and how long that takes varies. So the screen is read. */
  async function show(moment: Moment): Promise<void> {
    wanted = moment;
    const { at, nextAt, cue } = moment;
    const settled = Number.isNaN(nextAt) ? end : Math.max(at, Math.min(nextAt - 0.001, at + LONGEST_SETTLING));
    const frames = cue ? times.filter((time) => time > at && time < at + SEARCH.seconds) : [];
    await player.pause();
    for (const seconds of [settled, ...frames.slice(0, SEARCH.frames), settled]) {
      if (wanted !== moment || (await seekAndFind(seconds, cue))) break;
    }
    position = await player.getCurrentTime();
    if (wanted === moment) wanted = undefined;
  }

  return {
    show,
    onMove(listener): void {
      setInterval(async () => {
        const now = await player.getCurrentTime();
        if (wanted || position === undefined || now === position) return;
        position = now;
        listener(now >= end ? Number.POSITIVE_INFINITY : now);
      }, FOLLOW_MS);
    },
  };
}

function readOutputs(skipped: number): Output[] {
  const encoded = document.getElementById('recording')?.textContent ?? '';
  const text = new TextDecoder().decode(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0)));
  return text.split('\n').flatMap((line): Output[] => {
    try {
      const event: unknown = JSON.parse(line);
      // The first line is the recording's header.
      if (!Array.isArray(event)) return [];
      const [time, kind, data] = event as Output;
      return time >= skipped && typeof data === 'string' ? [[time - skipped, kind, data]] : [];
    } catch (error) {
      if (error instanceof SyntaxError) return [];
      throw error;
    }
  });
}

/** The terminal wraps and indents lines as it likes. */
function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}
