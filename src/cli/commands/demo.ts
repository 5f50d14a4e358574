import type { Command } from 'commander';
import { stageDemo } from '../../demo/demo.js';
import { launch } from '../launch.js';

export function define(command: Command): void {
  command
    .option('--claude <path>', 'the Claude Code to run')
    .option('--json', 'print the result as JSON')
    .action(async (options: { claude?: string; json?: boolean }) => {
      const say = (text: string): void => void process.stderr.write(`${text}\n`);
      const demo = await stageDemo(options.claude, process.env, say);
      try {
        await launch(demo.request, { json: options.json }, demo.env);
        say(`\nThe whole run, with a replay of its terminal: ${demo.report}`);
      } finally {
        demo.close();
      }
    });
}
