import type { Command } from 'commander';
import { addLaunchFlags, type LaunchOptions, launch } from '../launch.js';
import { addConfigFlags, addSettingsFlags } from '../run-flags.js';
import { folderOf } from '../shared.js';
import { readTask } from '../task-text.js';

interface Options extends LaunchOptions {
  file?: string;
  config?: string;
  configRef?: string;
}

export function define(command: Command): void {
  command
    .argument('[task...]', 'what the agent is to do; put -- before a task that starts with a dash')
    .option('-f, --file <file>', 'read the task from a file, or from standard input with -');
  const readFlags = addSettingsFlags(addConfigFlags(command));
  addLaunchFlags(command).action(async (words: string[], options: Options) => {
    const { file, config, configRef } = options;
    const project = folderOf(command);
    const task = await readTask('task', { words, file, project });
    await launch({ task, project, flags: readFlags(), config, configRef }, options);
  });
}
