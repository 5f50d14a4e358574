import type { Command } from 'commander';
import { LIMITS } from '../../backlog/limits.js';
import { fleetOf } from '../../backlog/temporal/fleet.js';
import type { SettingKey } from '../../config/table.js';
import { refuseInsideRun } from '../../landing/only-a-person.js';
import { onInterrupt } from '../../process/interrupts.js';
import { inertLine } from '../../report/inert.js';
import { addConfigFlags, addSettingsFlags, optionFor } from '../run-flags.js';
import { folderOf } from '../shared.js';

interface Options {
  temporal: string;
  remote?: string;
  jobs?: number;
  config?: string;
  configRef?: string;
}

/** The coordinator decides these. */
const NOT_OURS: SettingKey[] = ['verify', 'worktree', 'base', 'artifacts'];

const say = (line: string): void => void process.stderr.write(`${inertLine(line, 1000)}\n`);

export function define(command: Command): void {
  command
    .requiredOption('--temporal <address>', 'the Temporal server, as HOST:PORT')
    .option('--remote <name>', 'the git remote over which code travels (default: origin)')
    .addOption(optionFor('jobs', { ...LIMITS.jobs, help: 'runs at a time on this machine' }));
  const readFlags = addSettingsFlags(addConfigFlags(command), { mode: 'backlog', except: NOT_OURS });
  command.action(async ({ jobs, config, configRef, ...options }: Options) => {
    const { env } = process;
    refuseInsideRun('worker', env);
    const place = { project: folderOf(command), config, configRef };
    const request = { fleet: fleetOf(options, env), place, flags: readFlags(), jobs };
    const { runWorker } = await import('../../backlog/temporal/worker.js');
    await runWorker(request, { env, say, ...listenForSignals() });
  });
}

/** The first signal lets the jobs finish, and the second ends them. */
function listenForSignals(): { drain: AbortSignal; stop: AbortSignal } {
  const [drain, stop] = [new AbortController(), new AbortController()];
  function onSignal(): void {
    if (drain.signal.aborted) say('The jobs under way are ended, and go to other workers.');
    else say('No further job is taken, and those under way are finished. Signal again to end them now.');
    (drain.signal.aborted ? stop : drain).abort();
  }
  onInterrupt(onSignal);
  return { drain: drain.signal, stop: stop.signal };
}
