import { type Command, Option } from 'commander';
import { plural } from '../../core/text.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { openEndedRun } from '../../landing/ended-run.js';
import { refuseInsideRun } from '../../landing/only-a-person.js';
import { type Undo, undoRun } from '../../landing/undo.js';
import { inertLine } from '../../report/inert.js';
import { printIndented, terminalHost } from '../landing.js';
import { namedRun, RUN_ARGUMENT } from '../named-run.js';
import { folderOf, printJson, printLine } from '../shared.js';

export function define(command: Command): void {
  command
    .argument(...RUN_ARGUMENT)
    .option('--redo', 'take an undo back')
    .addOption(new Option('--force', 'also take back the files that may hold changes of yours').conflicts('redo'))
    .option('--json', 'print the outcome as JSON')
    .action(
      async (name: string | undefined, { redo, force, json }: { redo?: boolean; force?: boolean; json?: boolean }) => {
        refuseInsideRun('undo', process.env);
        const run = await openEndedRun(namedRun(command, name), process.env);
        const undo = await undoRun(run, { folder: folderOf(command), redo, force }, terminalHost());
        if (json) printJson(undo);
        else printUndo(undo);
        if (undo.outcome === 'changed_since') process.exitCode = EXIT_CODES.FAIL;
      },
    );
}

function printUndo({ runId, outcome, files, notes, takeBack }: Undo): void {
  const count = plural(files.length, 'file');
  const headlines: Record<Undo['outcome'], string> = {
    undone: `Put ${count} back as before run ${runId}:`,
    redone: `Put ${count} back as run ${runId} left them:`,
    nothing_to_do: `Run ${runId} has no file to put back.`,
    changed_since: `Nothing was done, because these have changed since run ${runId}:`,
  };
  printLine(headlines[outcome]);
  printIndented(files);
  for (const note of notes) printLine(inertLine(note, 500));
  if (takeBack) printLine(`To take this back: ${takeBack}`);
}
