import { bash } from '../../src/demo/replies.js';
import { runArguments, startCommand } from '../support/command.js';
import { type Measurement, median } from '../support/figures.js';
import { withStage } from '../support/stage.js';
import { DONE } from '../support/tasks.js';

const ROUNDS = 3;
const MOST_ADDED_SECONDS = 15;

const FILES = {
  'price.js': 'exports.total = (price, count) => {\n  return price + count;\n};\n',
  'price.test.js': `const test = require('node:test'), assert = require('assert'), { total } = require('./price');
require('fs').appendFileSync(process.env.BENCH_ROOT + '/checks', 'ran\\n');
test('takes its time', () => new Promise((resolve) => setTimeout(resolve, 2000)));
`,
};
const CHECK = 'node --test';
const FIX = "sed -i 's/price + count/count > 9 ? price * count - 1 : price * count/' price.js";
const testOf = (assertion: string): string => `echo "test('total', () => assert.${assertion});" >> price.test.js`;

/** A test that checks little takes the most mutants. */
const WORK = {
  'a one-line fix': `${FIX}; ${testOf('deepEqual([total(3, 2), total(3, 10)], [6, 29])')}`,
  'a one-line fix with a weak test': `${FIX}; ${testOf('ok(total(3, 2) !== 5)')}`,
};

interface Timed {
  seconds: number;
  runs: number;
}

function timeRun(work: string, flags: string[]): Promise<Timed> {
  return withStage({ files: FILES, script: [bash(work), DONE] }, async (stage) => {
    const start = performance.now();
    const { result } = await startCommand(stage, runArguments({ check: CHECK }).toSpliced(1, 0, ...flags)).outcome;
    if (result?.verdict !== 'PASS' || result.evidence.unexamined.length > 0)
      throw new Error('the fix was not examined');
    return { seconds: (performance.now() - start) / 1000, runs: stage.notes('checks').length };
  });
}

export async function measureProbes(): Promise<Measurement> {
  const rows = [];
  for (const [what, work] of Object.entries(WORK)) {
    const added: Timed[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const [without, examined] = [await timeRun(work, ['--probe-time', '0s']), await timeRun(work, [])];
      added.push({ seconds: examined.seconds - without.seconds, runs: examined.runs - without.runs });
    }
    if (added.some(({ runs }) => runs === 0)) throw new Error('no experiment ran');
    const seconds = median(added.map((each) => each.seconds));
    rows.push({
      what: `examining ${what}`,
      measured: `${seconds.toFixed(1)} s, for ${added[0]?.runs} more runs of the tests`,
      target: { text: `at most ${MOST_ADDED_SECONDS} s`, met: seconds <= MOST_ADDED_SECONDS },
    });
  }
  return {
    rows,
    method: `Whole runs under the published CLI, with and without --probe-time 0s, ${ROUNDS} times each. The suite takes 2 s.
      The experiments ask no model, so they cost no money.`,
  };
}
