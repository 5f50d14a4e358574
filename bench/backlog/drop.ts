// What it costs to drop a task from a finished backlog.
import { join } from 'node:path';
import { SECOND } from '../../src/core/duration.js';
import { plural } from '../../src/core/text.js';
import { startCommand } from '../support/command.js';
import type { Measurement } from '../support/figures.js';
import { type Stage, withStage } from '../support/stage.js';
import { CHECK, filesFor, quickTask, sh } from './project.js';

const TASKS = 20;

interface Cost {
  seconds: number;
  checks: number;
  agents: number;
}

export function measureDrop(): Promise<Measurement> {
  const tasks = Array.from({ length: TASKS }, (_, index) => quickTask(index));
  const settings = { verify: `echo ran >> "$BENCH_ROOT/checks"; ${CHECK}`, strict: true };
  return withStage({ files: filesFor(tasks), settings }, async (stage) => {
    const agent = join(stage.project, 'agent');
    const night = await costOf(stage, ['run', 'list.yaml', '--into', 'night', '--jobs', '1', '--claude', agent], TASKS);
    const last = await costOf(stage, ['drop', `t${TASKS - 1}`], TASKS - 1);
    await costOf(stage, ['resume', '--retry', `t${TASKS - 1}`], TASKS);
    const first = await costOf(stage, ['drop', 't0'], TASKS - 1);
    return {
      rows: [
        { what: `a backlog of ${TASKS} tasks`, measured: describe(night) },
        {
          what: 'dropping the last of them',
          measured: describe(last),
          target: { text: 'no check and no agent', met: last.checks + last.agents === 0 },
        },
        {
          what: 'dropping the first of them',
          measured: describe(first),
          target: { text: 'no agent', met: first.agents === 0 },
        },
      ],
      method: `A stand-in agent, no sandbox, --jobs 1, and independent tasks that each add a file. The last task is brought
        back before the first is dropped. The check and the agent each note their own starts. Each command is timed once.`,
    };
  });
}

async function costOf(stage: Stage, args: string[], commitsAfter: number): Promise<Cost> {
  const [checks, agents] = [stage.notes('checks').length, stage.notes('agents').length];
  const { startedAt, exitedAt, stderr } = await startCommand(stage, ['-C', stage.project, 'backlog', ...args]).outcome;
  if (sh(stage, 'git rev-list HEAD..night').length !== commitsAfter)
    throw new Error(`\`backlog ${args[0]}\` did not end as planned: ${stderr}`);
  return {
    seconds: (exitedAt - startedAt) / SECOND,
    checks: stage.notes('checks').length - checks,
    agents: stage.notes('agents').length - agents,
  };
}

function describe({ seconds, checks, agents }: Cost): string {
  return `${seconds.toFixed(1)} s, ${plural(checks, 'check')} and ${plural(agents, 'agent')}`;
}
