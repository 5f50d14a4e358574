import { Argument, type Command } from 'commander';
import { type StoryName, stageDemo } from '../../demo/demo.js';
import { launch } from '../launch.js';
import { printJson } from '../shared.js';

interface Options {
  claude?: string;
  json?: boolean;
}

const say = (text: string): void => void process.stderr.write(`${text}\n`);

export function define(command: Command): void {
  command
    .addArgument(
      new Argument('[what]', 'a run that weakens a test, one that leaves lines untested, or a backlog of five tasks')
        .choices(['run', 'untested', 'backlog'])
        .default('run'),
    )
    .option('--claude <path>', 'the Claude Code to run')
    .option('--json', 'print the result as JSON')
    .action((what: StoryName | 'backlog', options: Options) =>
      what === 'backlog' ? showBacklog(options) : showRun(what, options),
    );
}

async function showRun(name: StoryName, { claude, json }: Options): Promise<void> {
  const demo = await stageDemo(name, claude, process.env, say);
  try {
    await launch(demo.request, { json }, demo.env);
    say(`\nThe whole run, with a replay of its terminal: ${demo.report}`);
  } finally {
    demo.close();
  }
}

async function showBacklog({ claude, json }: Options): Promise<void> {
  const [{ stageBacklogDemo }, { createBacklog }, { launchBacklog }, { askBacklog }] = await Promise.all([
    import('../../demo/backlog.js'),
    import('../../backlog/create.js'),
    import('../backlog/launch.js'),
    import('../../backlog/ask.js'),
  ]);
  const demo = await stageBacklogDemo(claude, process.env, say);
  try {
    const { env, answer } = demo;
    const folder = await createBacklog(demo.request, env);
    // With --json, only the last result is printed, so that the output is one value.
    let result = await launchBacklog(folder, { isSilent: json }, env);
    if (result?.counts.escalated === 1 && result.state === 'finished') {
      say(`\n$ chaperone backlog reply ${answer.task} "${answer.text}"`);
      const { reopened } = await askBacklog(folder, { kind: 'reply', ...answer }, { env });
      result = reopened && (await launchBacklog(reopened, { json }, env));
    } else if (json) printJson(result);
    // The one failure is part of the story.
    if (result?.counts.merged === 4 && result.counts.failed === 1) process.exitCode = 0;
    say(`\nTo look around: ${demo.lookAround}`);
  } finally {
    demo.close();
  }
}
