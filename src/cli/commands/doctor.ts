import type { Command } from 'commander';
import picocolors from 'picocolors';
import { plural } from '../../core/text.js';
import { interruptSignal } from '../../process/interrupts.js';
import { inertLine } from '../../report/inert.js';
import { type Diagnosis, diagnose } from '../../setup/doctor/diagnose.js';
import { addSettingsFlags } from '../run-flags.js';
import { folderOf, printJson, printLine, useColor } from '../shared.js';

const MARKS = { ok: ['✓', 'green'], warning: ['!', 'yellow'], problem: ['✗', 'red'] } as const;
const SUBJECT_WIDTH = 11;

export function define(command: Command): void {
  command
    .option('--json', 'print the findings as JSON')
    .option('--run-checks', 'try the setup and the checks in a copy, as a backlog would, and say what fails')
    .option('--config <file>', 'settings to read in place of chaperone.yaml')
    .addHelpText('after', '\nGive it the flags that you would give to run. Exit code 0: a run could start. 1: not.');
  const readFlags = addSettingsFlags(command);
  command.action(async ({ json, config, runChecks }: { json?: boolean; config?: string; runChecks?: boolean }) => {
    const diagnosis = await diagnose(
      { project: folderOf(command), env: process.env, config, overrides: readFlags() },
      runChecks ? { runsChecks: true, signal: interruptSignal() } : {},
    );
    if (json) printJson(diagnosis);
    else printLine(describeDiagnosis(diagnosis, runChecks === true));
    process.exitCode = diagnosis.ok ? 0 : 1;
  });
}

function describeDiagnosis({ ok, findings }: Diagnosis, hasRunChecks: boolean): string {
  const colors = picocolors.createColors(useColor(process.stdout));
  const lines = findings.flatMap(({ subject, status, message, cure }) => {
    const [mark, color] = MARKS[status];
    const line = `${colors[color](mark)} ${subject.padEnd(SUBJECT_WIDTH)}${inertLine(message, 1000)}`;
    return cure === null ? [line] : [line, `  ${' '.repeat(SUBJECT_WIDTH)}→ ${inertLine(cure, 1000)}`];
  });
  const problems = findings.filter(({ status }) => status === 'problem').length;
  const ready = hasRunChecks
    ? 'Ready for a run.'
    : 'Ready for a run. The checks were only read: --run-checks tries them.';
  return [...lines, '', ok ? ready : `${plural(problems, 'problem')} to mend before a run.`].join('\n');
}
