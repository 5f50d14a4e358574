// Seeded runs of a published agent, each with a fault at a random moment. Exits 1 if a promise was broken.
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { AGENT_NAMES, type AgentName, DEFAULT_AGENT } from '../src/core/agent-names.js';
import { formatDuration } from '../src/core/duration.js';
import { soakBacklogs } from './backlog/soak.js';
import { FAULTS, SANDBOX_FAULTS } from './soak/faults.js';
import { FILLING_NOTE, rerunWithOwnMounts } from './soak/full-folder.js';
import { describePlan, planRuns } from './soak/plan.js';
import { summarise } from './soak/summary.js';
import { runTrial, type Trial } from './soak/trial.js';
import { describeMachine } from './support/machine.js';
import { closeStagesOnInterrupt } from './support/stage.js';

interface Options {
  runs: number;
  seed: number;
  jobs: number;
  agent: AgentName;
  fault?: string;
}

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Expected a whole number, 1 or more.');
  return Number(text);
}

function begin(): void {
  closeStagesOnInterrupt();
  console.log(`${describeMachine()}\n`);
}

async function soak({ runs, seed, jobs, agent, fault }: Options): Promise<number> {
  begin();
  const start = Date.now();
  const trials: Trial[] = [];
  const plans = planRuns(runs, seed, fault);
  const queue = plans.values();
  async function work(): Promise<void> {
    for (const plan of queue) {
      const trial = await runTrial(plan, agent);
      trials.push(trial);
      const ending = `${trial.verdict} in ${trial.seconds.toFixed(1)} s${trial.findings.length > 0 ? ', BAD' : ''}`;
      console.error(`${trials.length}/${runs} ${describePlan(trial.plan)}: ${ending}`);
    }
  }
  await Promise.all(Array.from({ length: Math.min(jobs, runs) }, work));

  const extent = `${trials.length} runs of ${agent}, seeds ${seed} to ${plans.at(-1)?.seed}, ${jobs} at a time, in ${formatDuration(Date.now() - start)}.`;
  console.log(`${extent} ${FILLING_NOTE}\n\n${summarise(trials.sort((a, b) => a.plan.seed - b.plan.seed))}`);
  return trials.some(({ findings }) => findings.length > 0) ? 1 : 0;
}

const command = new Command('npm run soak --')
  .addArgument(new Argument('[what]', 'single runs, or backlogs with a stand-in agent').choices(['run', 'backlog']))
  .option('--runs <n>', 'how many runs', parseCount, 300)
  .option('--seed <n>', "the first run's seed; each further run takes the next", parseCount, 1)
  .option('--jobs <n>', 'how many at a time', parseCount, 4)
  .addOption(new Option('--agent <name>', 'the agent of single runs').choices(AGENT_NAMES).default(DEFAULT_AGENT))
  .addOption(
    new Option('--fault <name>', 'only seeds with this fault').choices(
      [...FAULTS, ...SANDBOX_FAULTS].map(({ name }) => name),
    ),
  )
  .parse();
const options = command.opts<Options>();
if (command.args[0] === 'backlog') {
  if (options.agent !== DEFAULT_AGENT)
    command.error('The backlogs have a stand-in agent, so leave out --agent.', { exitCode: 2 });
  begin();
  // Each backlog has several runs at a time.
  process.exitCode = await soakBacklogs({
    ...options,
    ...(command.getOptionValueSource('jobs') === 'default' && { jobs: 2 }),
  });
} else {
  process.exitCode = rerunWithOwnMounts() ?? (await soak(options));
}
