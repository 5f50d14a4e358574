import { statSync } from 'node:fs';
import { join } from 'node:path';
import { bash } from '../../src/demo/replies.js';
import { runFolder } from '../../src/journal/folders.js';
import { readJournal } from '../../src/journal/read.js';
import { runToPass } from '../support/command.js';
import { describeSpread, type Measurement, median, type Row } from '../support/figures.js';
import { type Stage, withStage } from '../support/stage.js';
import { DONE } from '../support/tasks.js';

const RUNS = 9;
const LIMIT_MS = 300;

/** The journal's own time for the Stop would leave out any wait before the supervisor takes it in. */
const NOTE_STOP = { hooks: { Stop: [{ hooks: [{ type: 'command', command: ': > "$BENCH_ROOT/stopped"' }] }] } };

async function timeEnds(stage: Stage): Promise<{ start: number; end: number }> {
  const { startedAt, exitedAt, result } = await runToPass(stage);
  const events = [...readJournal(runFolder(stage.state, result.runId))];
  const launchedAt = events.find(({ type }) => type === 'agent_started')?.at ?? Number.NaN;
  const heardAt = events.find(({ type }) => type === 'stop')?.at ?? Number.NaN;
  const stoppedAt = Math.min(heardAt, statSync(join(stage.root, 'stopped')).mtimeMs);
  const checking = result.checks.reduce((sum, { durationMs }) => sum + durationMs, 0);
  return { start: launchedAt - startedAt, end: exitedAt - stoppedAt - checking };
}

function rowOf(what: string, times: number[]): Row {
  return {
    what,
    measured: describeSpread(times),
    target: { text: `under ${LIMIT_MS} ms`, met: median(times) < LIMIT_MS },
  };
}

export async function measureStartStop(): Promise<Measurement> {
  const [starts, ends]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const script = [bash('echo changed >> README.md'), DONE];
    const { start, end } = await withStage({ script, claudeSettings: NOTE_STOP }, timeEnds);
    starts.push(start);
    ends.push(end);
  }
  return {
    rows: [rowOf("from the command to the agent's start", starts), rowOf("from the agent's stop to the exit", ends)],
    method: `Published CLI, a small git project with one changed file, a new state folder each time; median and range
      of ${RUNS} runs. Node's own start-up and the wait for the agent to end are included, and the check is not.`,
  };
}
