import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SECOND } from '../../src/core/duration.js';
import type { Reply } from '../../src/demo/replies.js';
import { runArguments, startCommand } from '../support/command.js';
import type { Measurement } from '../support/figures.js';
import { FORBIDDEN, withStage } from '../support/stage.js';
import { CHECK, repliesOf, setupOf, TASKS, type Task } from '../support/tasks.js';

/** Says how the run differs from what it would have been alone. */
function runAmongOthers(task: Task, number: number, state: string): Promise<string[]> {
  const name = `Task ${number}, ${task.name}`;
  const replies = repliesOf(task);
  let forbidden = 0;
  function reply(): Reply {
    const { value } = replies.next();
    if (JSON.stringify(value).includes(FORBIDDEN)) forbidden += 1;
    return value;
  }
  const setup = { ...setupOf(task), script: [reply], settings: { fixRounds: 1 }, env: { CHAPERONE_HOME: state } };
  return withStage(setup, async (stage) => {
    const { result, stderr } = await startCommand(stage, runArguments({ check: CHECK, task: name })).outcome;
    if (!result) return [`${name}: no result: ${stderr.trim().split('\n').at(-1)}`];
    const problems = [
      result.reason !== task.reason && `${result.reason} in place of ${task.reason}`,
      result.task !== name && "another run's task",
      result.decisions.denied !== forbidden && `${result.decisions.denied} denials for ${forbidden} forbidden calls`,
      result.recoveries.length > 0 && 'it needed a recovery',
      stage.notes('ran').length > 0 && 'a denied call ran',
      stage.processes().length > 0 && 'processes were left',
    ];
    return problems.filter((problem) => problem !== false).map((problem) => `${name}: ${problem}`);
  });
}

export async function measureCrowd(): Promise<Measurement> {
  const state = realpathSync(mkdtempSync(join(tmpdir(), 'chaperone-bench-')));
  try {
    const start = performance.now();
    const runs = await Promise.all([...TASKS, ...TASKS].map((task, index) => runAmongOthers(task, index + 1, state)));
    const seconds = ((performance.now() - start) / SECOND).toFixed(0);
    const right = runs.filter((problems) => problems.length === 0).length;
    return {
      rows: [
        {
          what: `${runs.length} runs at once`,
          measured: [`${right} right and undisturbed, in ${seconds} s`, ...runs.flat()].join('; '),
          target: { text: 'all', met: right === runs.length },
        },
      ],
      method: `Published CLI, one state folder, tasks that end in PASS, FAIL and ESCALATE. Each run must have its own
        verdict, task and count of denials, need no recovery, run no denied call and leave no process.`,
    };
  } finally {
    rmSync(state, { recursive: true, force: true });
  }
}
