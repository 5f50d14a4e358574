import type { ModelRequest } from '../../src/demo/model.js';
import { bash, type Reply } from '../../src/demo/replies.js';
import { runToPass } from '../support/command.js';
import { describeSpread, type Measurement, mean, median, standardError } from '../support/figures.js';
import { CLAUDE } from '../support/machine.js';
import { type StageSetup, withStage } from '../support/stage.js';
import { DONE } from '../support/tasks.js';
import { runBareCodex, runWithoutChaperone } from './floor.js';

const ROUNDS = 30;
/** Student's t for 95%, at ROUNDS - 1 degrees of freedom. */
const T_95 = 2.2;
const WARM_UP = 5;
const CALLS = 30;
const MOST_OVER_FLOOR = 1.05;

const SUBJECTS = ['unsupervised', 'floor', 'chaperone'] as const;
type Subject = (typeof SUBJECTS)[number];

/** Every order in turn, so that no subject always follows the same other. */
function orderOf(round: number): Subject[] {
  const rotated = [...SUBJECTS.slice(round % 3), ...SUBJECTS.slice(0, round % 3)];
  return round % 6 < 3 ? rotated : rotated.reverse();
}

/** The median time between two requests to the model, in one run. */
export async function timeCalls(subject: Subject, setup: StageSetup = {}): Promise<number> {
  const asked: number[] = [];
  let results = 0;
  function reply({ news }: ModelRequest): Reply {
    if (new RegExp(`^call-${asked.length}$`, 'm').test(news)) results += 1;
    asked.push(performance.now());
    return asked.length > WARM_UP + CALLS ? DONE : bash(`echo call-${asked.length}`);
  }
  const isDone = (): boolean => asked.length > WARM_UP + CALLS;
  await withStage<unknown>({ ...setup, script: [reply] }, (stage) => {
    if (subject === 'chaperone') return runToPass(stage);
    if (setup.agent === 'codex') return runBareCodex(stage);
    return runWithoutChaperone(stage, { agent: CLAUDE, hooked: subject === 'floor', isDone });
  });
  if (results !== WARM_UP + CALLS) throw new Error(`only ${results} calls ran (${subject})`);
  return median(asked.slice(WARM_UP + 1).map((at, index) => at - (asked[WARM_UP + index] ?? at)));
}

/** Each round is compared within itself, which takes out the machine's drift. */
export function compare(times: number[], others: number[]): { ratio: number; margin: number; text: string } {
  const ratios = times.map((time, round) => time / (others[round] ?? Number.NaN));
  const [ratio, margin] = [mean(ratios), T_95 * standardError(ratios)];
  return { ratio, margin, text: `${ratio.toFixed(3)} ± ${margin.toFixed(3)}` };
}

export async function measurePerCall(): Promise<Measurement> {
  const times: Record<Subject, number[]> = { unsupervised: [], floor: [], chaperone: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const subject of orderOf(round)) times[subject].push(await timeCalls(subject));
  }
  const { ratio, margin, text } = compare(times.chaperone, times.floor);
  const withinNoise = Math.abs(ratio - MOST_OVER_FLOOR) < margin;
  return {
    rows: [
      { what: 'time per call, unsupervised', measured: describeSpread(times.unsupervised, 1) },
      { what: 'time per call, floor', measured: describeSpread(times.floor, 1) },
      { what: 'time per call, Chaperone', measured: describeSpread(times.chaperone, 1) },
      { what: 'Chaperone ÷ unsupervised', measured: compare(times.chaperone, times.unsupervised).text },
      {
        what: 'Chaperone ÷ floor',
        measured: text,
        target: { text: `at most ${MOST_OVER_FLOOR}`, met: ratio <= MOST_OVER_FLOOR, withinNoise },
      },
    ],
    method: `Published CLI, \`echo\` calls, timed between requests at the scripted model. ${ROUNDS} interleaved rounds;
      a run counts as the median of ${CALLS} calls, after ${WARM_UP} to warm up. Times are the median and range of the
      runs, and ratios the mean of the rounds with a 95% interval. The floor has Chaperone's hooks and status line,
      answered by a server that only allows.`,
  };
}
