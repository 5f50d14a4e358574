import type { Command } from 'commander';
import { DEFAULT_LIST_FILE, requestForGoal } from '../../backlog/from-goal.js';
import { dashed, rowsOf } from '../../config/setting.js';
import { SETTINGS, type SettingKey } from '../../config/table.js';
import { UsageError } from '../../core/errors.js';
import { refuseInsideRun } from '../../landing/only-a-person.js';
import { PROFILES } from '../../profiles/profiles.js';
import type { ResumedRun } from '../../run/request.js';
import type { LaunchOptions } from '../launch.js';
import { addConfigFlags, addSettingsFlags } from '../run-flags.js';
import { folderOf } from '../shared.js';
import { readTask } from '../task-text.js';

interface Options {
  file?: string;
  output: string;
  config?: string;
  configRef?: string;
  json?: boolean;
}

/** The settings that mean something to an agent that only reads. */
const TAKEN: SettingKey[] = [
  'policy',
  'notSecret',
  'fixRounds',
  'maxDenials',
  'timeout',
  'stallTimeout',
  'restarts',
  'agent',
  'fallbackAgent',
  'model',
  'fallbackModel',
  'maxCost',
  'maxTokens',
  'auth',
  'sandbox',
  ...PROFILES.flatMap(({ settings }) => settings),
];
const LEFT_OUT = rowsOf(SETTINGS).flatMap(([key]) => (TAKEN.includes(key) ? [] : [key]));

export function definePlan(command: Command): void {
  command
    .argument('[goal...]', 'what the tasks are to achieve; put -- before a goal that starts with a dash')
    .option('-f, --file <file>', 'read the goal or notes from a file, or from standard input with -')
    .option('-o, --output <file>', 'the new file for the list, ending in .yaml or .yml', DEFAULT_LIST_FILE)
    .option('--json', "print the run's result and the dry run as JSON");
  const readFlags = addSettingsFlags(addConfigFlags(command), { mode: 'plan', except: LEFT_OUT });
  command.action(async (words: string[], { file, output, config, configRef, json }: Options) => {
    refuseInsideRun('backlog plan', process.env);
    const project = folderOf(command);
    const goal = await readTask('goal', { words, file, project });
    const request = requestForGoal({ goal, output, project, flags: readFlags(), config, configRef });
    await (await import('./launch-plan.js')).launchPlan(request, json);
  });
}

/** `chaperone resume`, for a run of `backlog plan`. */
export async function resumePlan(request: ResumedRun, { interactive, detach, json }: LaunchOptions): Promise<void> {
  refuseInsideRun('backlog plan', process.env);
  const switches = { interactive, detach, simplify: request.simplify };
  const [refused] = [
    ...LEFT_OUT.filter((key) => key in request.flags),
    ...Object.entries(switches).flatMap(([key, isOn]) => (isOn ? [key] : [])),
  ];
  if (refused !== undefined) throw new UsageError(`--${dashed(refused)} does not go with a run of \`backlog plan\``);
  await (await import('./launch-plan.js')).launchPlan(request, json);
}
