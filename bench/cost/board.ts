import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { SECOND } from '../../src/core/duration.js';
import { appendToJournal } from '../../src/journal/write.js';
import { launchChromium } from '../../test/support/chromium.js';
import { event, heartbeat } from '../../test/support/journals.js';
import { describeSpread, type Measurement, median } from '../support/figures.js';
import { STORED_RUNS, type Stored, withStoredRuns } from '../support/stored.js';

const OPENINGS = 7;
const CHANGES = 40;

function untilShown(page: Page, text: string): Promise<unknown> {
  // Asked at every frame. A locator would wait longer and longer between its looks.
  return page.waitForFunction(`document.body.innerText.includes(${JSON.stringify(text)})`);
}

async function withBoard<Value>({ argumentsOf, env }: Stored, page: Page, use: () => Promise<Value>): Promise<Value> {
  const board = spawn(process.execPath, argumentsOf('board'), { env });
  try {
    await once(board.stdout, 'readable');
    await page.goto(JSON.parse(board.stdout.read()).url);
    await untilShown(page, `${STORED_RUNS} ended`);
    return await use();
  } finally {
    board.kill();
  }
}

async function timeOpenings(stored: Stored, page: Page): Promise<number[]> {
  const times: number[] = [];
  while (times.length < OPENINGS) {
    const start = performance.now();
    times.push(await withBoard(stored, page, async () => performance.now() - start));
  }
  return times;
}

async function timeChanges({ store }: Stored, page: Page): Promise<number[]> {
  const { journal } = store(0, [heartbeat()]);
  const times: number[] = [];
  for (let callId = 1; callId <= CHANGES; callId++) {
    // The changes fall on every moment between two of the page's requests.
    await sleep((callId / CHANGES) * SECOND);
    const call = `deploy step-${callId}.`;
    const start = performance.now();
    appendToJournal(journal, [event(0, 'held', { callId, kind: 'approval', call, reason: 'A reason.' })]);
    await untilShown(page, call);
    times.push(performance.now() - start);
    appendToJournal(journal, [event(0, 'released', { callId })]);
  }
  return times;
}

export async function measureBoard(): Promise<Measurement> {
  const browser = await launchChromium();
  const [openings, changes] = await withStoredRuns(async (stored) => {
    // This gives each run the overview that a real one stores when it ends.
    spawnSync(process.execPath, stored.argumentsOf('list'), { env: stored.env, stdio: 'ignore' });
    // The page forbids `eval`, which the waits here need.
    const page = await browser.newPage({ bypassCSP: true });
    return [await timeOpenings(stored, page), await withBoard(stored, page, () => timeChanges(stored, page))] as const;
  }).finally(() => browser.close());
  return {
    rows: [
      {
        what: `from \`chaperone board\` to its page, with ${STORED_RUNS} runs`,
        measured: describeSpread(openings),
        target: { text: 'under 1 s', met: median(openings) < SECOND },
      },
      {
        what: 'from a change to the page',
        measured: describeSpread(changes),
        target: { text: 'each under 1 s', met: Math.max(...changes) < SECOND },
      },
    ],
    method: `In a Chromium that is open already. ${OPENINGS} starts of the command, each until the page shows its runs. Then
      ${CHANGES} held calls are written to a live run's journal, each timed until the page shows it.`,
  };
}
