// Tries Chaperone on real, installed projects as a new user would: `init`, `doctor`, a backlog, a run and `undo`, with no flags.
import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { Command, Option } from 'commander';
import { messageOf, UsageError } from '../src/core/errors.js';
import { interruptSignal } from '../src/process/interrupts.js';
import { CASTS, type CastName } from './field/cast.js';
import { describeShortfalls, tableOf } from './field/summary.js';
import { type FieldResult, tryProject } from './field/trial.js';
import { describeMachine } from './support/machine.js';

const MODES = { without: [false], with: [true], both: [false, true] };

const command = new Command('npm run field --')
  .argument('<folders...>', 'clones with their dependencies installed. Each is changed for a while, and then put back')
  .addOption(new Option('--sandbox <mode>').choices(Object.keys(MODES)).default('both'))
  .addOption(
    new Option('--agents <who>', 'with handover, Claude Code loses its credit, and Codex finishes and reviews')
      .choices(CASTS)
      .default('claude'),
  )
  .option('--tasks <n>', 'how many commits of each project to replay', Number, 3)
  .option('--keep', 'keep the logs of every project, and not only of those that fall short')
  .parse();
const {
  sandbox: mode,
  agents,
  tasks,
  keep,
} = command.opts<{ sandbox: keyof typeof MODES; agents: CastName; tasks: number; keep?: true }>();
if (!Number.isInteger(tasks) || tasks < 1) command.error('--tasks takes a whole number from 1', { exitCode: 2 });

const signal = interruptSignal();
const machine = describeMachine();
const results: FieldResult[] = [];
const refusals: string[] = [];
for (const folder of command.args.map((path) => realpathSync(path))) {
  try {
    for (const sandbox of MODES[mode]) {
      signal.throwIfAborted();
      console.error(`${basename(folder)}, ${sandbox ? 'with' : 'without'} the sandbox`);
      const result = await tryProject(folder, { sandbox, agents, tasks, keep: keep === true, signal });
      console.error(describeShortfalls(result));
      results.push(result);
    }
  } catch (error) {
    if (signal.aborted) break;
    if (!(error instanceof UsageError)) throw error;
    refusals.push(`${basename(folder)} was not tried: ${messageOf(error)}`);
  }
}

const short = results.filter(({ shortfalls }) => shortfalls.length > 0);
console.log(
  [`${machine} Agents: ${agents}.`, tableOf(results), ...short.map(describeShortfalls), ...refusals].join('\n\n'),
);
process.exitCode = signal.aborted ? 130 : Number(short.length + refusals.length > 0);
