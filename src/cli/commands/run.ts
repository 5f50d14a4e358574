import type { Command } from 'commander';
import { readNamedInput } from '../../config/files.js';
import { UsageError } from '../../core/errors.js';
import { TASK_LIMIT } from '../../run/request.js';
import { decodeText } from '../../system/decode-text.js';
import { addLaunchFlags, type LaunchOptions, launch } from '../launch.js';
import { addConfigFlags, addSettingsFlags } from '../run-flags.js';
import { folderOf } from '../shared.js';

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
    if (file !== undefined && words.length > 0) throw new UsageError('give the task in quotes or with -f, not both');
    const task = file === undefined ? words.join(' ') : await readTask(file, project);
    await launch({ task, project, flags: readFlags(), config, configRef }, options);
  });
}

async function readTask(file: string, project: string): Promise<string> {
  const [name, source] = file === '-' ? ['stdin', process.stdin] : [file, file];
  const bytes = await readNamedInput({ label: `the task from ${name}`, source, folder: project, maxBytes: TASK_LIMIT });
  return decodeText(name, bytes).trimEnd();
}
