import { runToPass } from '../support/command.js';
import { describeSpread, type Measurement, median, type Row } from '../support/figures.js';
import { CLAUDE, CLI } from '../support/machine.js';
import { type StageSetup, withStage } from '../support/stage.js';
import { DONE } from '../support/tasks.js';
import { runBareCodex, runWithoutChaperone } from './floor.js';

const ROUNDS = 15;
const MOST_OVER_BARE = 1.5;
const MOST_OVER_OTHER = 1.1;
/** The `dist/cli.js` of another build, to compare this one with in the same rounds. */
const OTHER_BUILD = process.env.CHAPERONE_BENCH_AGAINST;

/** From the command to the model's first request. Without a `cli`, the agent runs bare. */
export async function timeStart(cli: string | undefined, setup: StageSetup = {}): Promise<number> {
  let askedAt: number | undefined;
  function reply(): typeof DONE {
    askedAt ??= performance.now();
    return DONE;
  }
  return withStage({ ...setup, script: [reply] }, async (stage) => {
    const startedAt = performance.now();
    if (cli) await runToPass({ ...stage, cli });
    else if (setup.agent === 'codex') await runBareCodex(stage);
    else await runWithoutChaperone(stage, { agent: CLAUDE, hooked: false, isDone: () => askedAt !== undefined });
    return (askedAt ?? Number.NaN) - startedAt;
  });
}

export async function measureFirstRequest(): Promise<Measurement> {
  const builds = [undefined, CLI, ...(OTHER_BUILD ? [OTHER_BUILD] : [])];
  const times = builds.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const step of builds.keys()) {
      const at = (round + step) % builds.length;
      times[at]?.push(await timeStart(builds[at]));
    }
  }
  const [bare = [], supervised = [], other] = times;
  function ratioTo(name: string, reference: number[], most: number): Row[] {
    const ratio = median(supervised.map((time, round) => time / (reference[round] ?? Number.NaN)));
    return [
      { what: `to the model's first request, ${name}`, measured: describeSpread(reference) },
      {
        what: `Chaperone ÷ ${name}`,
        measured: ratio.toFixed(2),
        target: { text: `at most ${most}`, met: ratio <= most },
      },
    ];
  }
  return {
    rows: [
      { what: "to the model's first request, Chaperone", measured: describeSpread(supervised) },
      ...ratioTo('bare CLI', bare, MOST_OVER_BARE),
      ...(other ? ratioTo('the other build', other, MOST_OVER_OTHER) : []),
    ],
    method: `Published CLI, a small git project with a settings file, a new home and state folder each time. ${ROUNDS}
      interleaved rounds; the ratio is the median of the rounds' own ratios.`,
  };
}
