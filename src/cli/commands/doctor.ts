import { type Command, Option } from 'commander';
import type { SettingsRequest } from '../../config/settings.js';
import { plural } from '../../core/text.js';
import { interruptSignal } from '../../process/interrupts.js';
import { type Diagnosis, diagnose } from '../../setup/doctor/diagnose.js';
import { describeBill, describeFindings, describeOutcome, describeStep } from '../doctor-lines.js';
import { addSettingsFlags } from '../run-flags.js';
import { folderOf, printJson, printLine, useColor } from '../shared.js';

const LIVE_EXIT_CODES = { passed: 0, failed: 1, inconclusive: 3 };

const AFTER_HELP = `
Give it the flags that you would give to run. Exit code 0: a run could start. 1: not.
With --live, an agent that reports no cost stops at 200,000 tokens or --max-tokens.
With --live, 0: every step worked. 1: one is broken. 3: one was not shown, as when the model leaves it out.`;

interface Options {
  json?: boolean;
  config?: string;
  runChecks?: boolean;
  live?: boolean;
}

export function define(command: Command): void {
  const live = 'run one small task on your account, in a temporary project. It is billed, up to $1 or --max-cost';
  command
    .option('--json', 'print the findings as JSON')
    .option('--run-checks', 'try the setup and the checks in a copy, as a backlog would, and say what fails')
    .addOption(new Option('--live', live).conflicts('runChecks'))
    .option('--config <file>', 'settings to read in place of chaperone.yaml')
    .addHelpText('after', AFTER_HELP);
  const readFlags = addSettingsFlags(command);
  command.action(async (options: Options) => {
    const request = { project: folderOf(command), env: process.env, config: options.config, overrides: readFlags() };
    process.exitCode = await (options.live ? examineLive(request, options) : examine(request, options));
  });
}

async function examine(request: SettingsRequest, { json, runChecks }: Options): Promise<number> {
  const diagnosis = await diagnose(request, runChecks ? { runsChecks: true, signal: interruptSignal() } : {});
  if (json) printJson(diagnosis);
  else printLine(describeDiagnosis(diagnosis, runChecks === true));
  return diagnosis.ok ? 0 : 1;
}

async function examineLive(request: SettingsRequest, { json }: Options): Promise<number> {
  const { refuseInsideRun } = await import('../../landing/only-a-person.js');
  refuseInsideRun('doctor --live', request.env);
  const { diagnoseLive } = await import('../../setup/doctor/live/diagnose-live.js');
  const output = json ? process.stderr : process.stdout;
  const color = useColor(output);
  const say = (...lines: string[]): void => void output.write(`${lines.join('\n')}\n`);
  const diagnosis = await diagnoseLive(request, {
    signal: interruptSignal(),
    onStart: (bill) => say(describeBill(bill), ''),
    onFindings: (findings) => say(...describeFindings(findings, color), ''),
    onStep: (step) => say(describeStep(step, color)),
  });
  if (json) printJson(diagnosis);
  else say(...(diagnosis.steps.length > 0 ? [''] : []), ...describeOutcome(diagnosis));
  return LIVE_EXIT_CODES[diagnosis.outcome];
}

function describeDiagnosis({ ok, findings }: Diagnosis, hasRunChecks: boolean): string {
  const lines = describeFindings(findings, useColor(process.stdout));
  const problems = findings.filter(({ status }) => status === 'problem').length;
  const ready = hasRunChecks
    ? 'Ready for a run.'
    : 'Ready for a run. The checks were only read: --run-checks tries them.';
  return [...lines, '', ok ? ready : `${plural(problems, 'problem')} to mend before a run.`].join('\n');
}
