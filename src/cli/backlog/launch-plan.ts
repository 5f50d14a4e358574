import { relative } from 'node:path';
import { checkAgentsList } from '../../backlog/from-goal.js';
import { readListFile } from '../../backlog/lists/file.js';
import { type Preview, previewBacklog } from '../../backlog/night/preview.js';
import { renderList } from '../../backlog/report/dry-run.js';
import { stateFolder } from '../../config/folders.js';
import { messageOf } from '../../core/errors.js';
import type { Started } from '../../core/events.js';
import type { Result } from '../../core/result.js';
import { shellQuote } from '../../core/text.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { runFolder } from '../../journal/folders.js';
import { readView } from '../../journal/read.js';
import { inertLine } from '../../report/inert.js';
import { describeCost } from '../../report/phrases.js';
import type { RunRequest } from '../../run/request.js';
import { isWithin } from '../../system/within.js';
import { runHere } from '../launch.js';
import { printResult } from '../results.js';
import { printJson, printLine } from '../shared.js';

const PATH_LIMIT = 4096;

/** Supervises a run of `backlog plan`, and prints its list as a dry run would. */
export async function launchPlan(request: RunRequest, json: boolean | undefined): Promise<void> {
  const result = await runHere(request, false, process.env, checkAgentsList);
  const { project, listFile = '', reason } = result;
  const file = isWithin(project, listFile) ? relative(project, listFile) : listFile;
  const dryRun = reason === 'listed' ? await tryDryRun(result, file) : null;
  process.exitCode = EXIT_CODES[result.verdict];
  if (json) printJson({ ...result, dryRun });
  else if (reason === 'listed') printLine(describeWritten(result, file, dryRun));
  else printResult(result, false);
}

/** The list is written by now, so a dry run that fails must not hide that. */
async function tryDryRun({ project, runId }: Result, file: string): Promise<Preview | null> {
  const started: Partial<Started> = readView(runFolder(stateFolder(process.env), runId))?.started ?? {};
  const terms = { project, flags: {}, config: started.config ?? undefined, configRef: started.configRef ?? undefined };
  try {
    return await previewBacklog({ ...terms, list: await readListFile(file, project) }, process.env);
  } catch (error) {
    process.stderr.write(
      `Warning: the list is written, but its dry run failed: ${inertLine(messageOf(error), 1000)}\n`,
    );
    return null;
  }
}

function describeWritten(
  { project, notes, warnings, usage, nextStep }: Result,
  file: string,
  dryRun: Preview | null,
): string {
  const program = project === process.cwd() ? 'chaperone' : `chaperone -C ${shellQuote(project)}`;
  const command = nextStep?.replace(/^chaperone/, () => program) ?? '';
  return [
    `Wrote ${inertLine(file, PATH_LIMIT)}. Nothing has been started.`,
    ...(dryRun ? [renderList(dryRun)] : []),
    ...notes.map((note) => `Note: ${inertLine(note, 500)}`),
    ...warnings.map((warning) => `Warning: ${inertLine(warning, 500)}`),
    `Cost: ${describeCost(usage)}`,
    `Read the list, and then: ${inertLine(command, PATH_LIMIT)}`,
  ].join('\n');
}
