import { readFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { prefixOf } from '../../core/snapshots.js';
import { openEndedRun } from '../../landing/ended-run.js';
import { listMarks } from '../../report/marks.js';
import { renderStat } from '../../report/patch.js';
import { fromRoot } from '../../report/place-marks.js';
import { namedRun, RUN_ARGUMENT } from '../named-run.js';
import { marksOption, printPatch } from '../patch.js';
import { printJson, printLine, useColor } from '../shared.js';

export function define(command: Command): void {
  command
    .argument(...RUN_ARGUMENT)
    .addOption(new Option('--stat', 'print only the files, with their counts of lines').conflicts('json'))
    .addOption(marksOption())
    .option('--json', 'print the files and the patch as JSON')
    .action(
      async (name: string | undefined, { stat, json, marks }: { stat?: boolean; json?: boolean; marks?: boolean }) => {
        const { folder, view, result } = await openEndedRun(namedRun(command, name), process.env);
        if (stat) return printLine(renderStat(result.changes, useColor(process.stdout)));
        const patch = readFileSync(folder.patch);
        if (json) return printJson({ runId: folder.id, changes: result.changes, patch: patch.toString() });
        if (patch.length === 0) process.stderr.write(`Run ${folder.id} changed nothing.\n`);
        printPatch(patch, fromRoot(listMarks(result.evidence), prefixOf(view.baseline)), { marks });
      },
    );
}
