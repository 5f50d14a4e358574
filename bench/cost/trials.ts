import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { copyForTrial } from '../../src/copies/trial.js';
import { bash } from '../../src/demo/replies.js';
import { removeFolder } from '../../src/system/remove.js';
import { runArguments, startCommand } from '../support/command.js';
import { describeSpread, type Measurement, median, type Row } from '../support/figures.js';
import { fill } from '../support/fill.js';
import { type Stage, withStage } from '../support/stage.js';
import { DONE } from '../support/tasks.js';

const COPIES = 5;
const COPY_LIMIT_MS = 5000;
const SOURCE = { folders: 200, files: 50, bytes: 2000 };
const DEPENDENCIES = { folders: 1000, files: 30, bytes: 17_500 };

const FILES = {
  '.gitignore': 'node_modules\n*.log\n',
  'answer.txt': 'wrong\n',
  'test/a.sh': 'grep -q right answer.txt\n',
};
const CHECK = 'echo ran >> "$BENCH_ROOT/checks"; cat test/*.sh | sh -e';
const FIX = 'echo right > answer.txt';
const WORK: [what: string, command: string, most: number][] = [
  ['a plain fix', FIX, 2],
  ['a fix with a new test and an ignored file', `${FIX}; echo 'grep -q ght answer.txt' > test/b.sh; echo x > a.log`, 6],
];

async function timeCopies({ project, root, env }: Stage): Promise<number[]> {
  fill(join(project, 'src'), SOURCE);
  fill(join(project, 'node_modules'), DEPENDENCIES);
  execFileSync('/bin/sh', ['-c', 'git add -A && git -c gc.auto=0 commit -qm more && sync'], { cwd: project, env });
  const times: number[] = [];
  for (let copy = 0; copy < COPIES; copy++) {
    const [target, startedAt] = [join(root, 'copy'), performance.now()];
    const state = join(root, 'state');
    await copyForTrial({ workspace: project, prefix: '', folder: target, state, isMounted: false, checks: [], env });
    times.push(performance.now() - startedAt);
    await removeFolder(target);
  }
  return times;
}

async function countRuns([what, command, most]: (typeof WORK)[number]): Promise<Row> {
  return withStage({ files: FILES, script: [bash(command), DONE] }, async (stage) => {
    const { result } = await startCommand(stage, runArguments({ check: CHECK })).outcome;
    if (result?.evidence.level !== 'proven') throw new Error(`${what} was not proven`);
    const runs = stage.notes('checks').length;
    return {
      what: `runs of the checks for ${what}`,
      measured: String(runs),
      target: { text: `at most ${most}`, met: runs <= most },
    };
  });
}

export async function measureTrials(): Promise<Measurement> {
  const rows: Row[] = [];
  for (const work of WORK) rows.push(await countRuns(work));
  const times = await withStage({ files: FILES }, timeCopies);
  const target = { text: 'under 5 s', met: median(times) < COPY_LIMIT_MS };
  return {
    rows: [...rows, { what: 'making a copy for a trial', measured: describeSpread(times), target }],
    method: `The runs are counted by the check itself, under the published CLI. The copy is of 10,000 tracked files and a
      node_modules of 30,000 files and 525 MB, ${COPIES} times over, with the files in the system's cache.`,
  };
}
