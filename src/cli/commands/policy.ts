import type { Command } from 'commander';
import { check } from '../policy/check.js';
import { lint } from '../policy/lint.js';
import { replay } from '../policy/replay.js';

export function define(command: Command): void {
  const subcommand = (name: string, summary: string): Command =>
    command
      .command(name)
      .description(summary)
      .option('--policy <name|path>', 'a preset or a file (default: the one that a run here would use)')
      .option('--config <file>', 'the settings file to use in place of chaperone.yaml')
      .option('--sandbox', 'judge as in a run with the sandbox')
      .option('--no-sandbox', 'judge as in a run without it')
      .option('--json', 'print JSON');

  subcommand('check', 'judge a command without running it; exit 0 allow, 1 deny, 3 escalate')
    .argument('[command...]', 'a shell line, after --')
    .option('--stdin', 'judge JSON lines of {tool_name, tool_input}')
    .action((words: string[], _options, self: Command) => check(words, self));
  subcommand('lint', 'list rules that can never win; exit 1 if there are any').action((_options, self: Command) =>
    lint(self),
  );
  subcommand('replay', "judge the calls of a past run or of an agent's transcript")
    .argument('[run|transcript]', "a run's id or a .jsonl file (default: this project's latest run)")
    .action((name: string | undefined, _options, self: Command) => replay(name, self));
}
