import type { Command } from 'commander';
import { stateFolder } from '../../config/folders.js';
import { UsageError } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { listRuns, type StoredRun } from '../../journal/overview.js';
import { type Cleaned, type CleanOptions, cleanRuns } from '../../landing/clean.js';
import { type CleanedCopies, cleanCopies } from '../../landing/clean-copies.js';
import { refuseInsideRun } from '../../landing/only-a-person.js';
import { inertLine } from '../../report/inert.js';
import { alignColumns } from '../../report/list.js';
import { listSome } from '../../report/phrases.js';
import { namedRun } from '../named-run.js';
import { folderOf, printJson, printLine } from '../shared.js';
import { chosenRuns, printWarning } from '../stored-runs.js';

export function define(command: Command): void {
  command
    .argument(
      '[runs...]',
      "only these runs, which also lose all their copies of ignored files; by default all of this project's",
    )
    .option('--all', 'the runs of every project')
    .option('--dry-run', 'say what would be removed, and remove nothing')
    .option('--force', 'remove the worktrees of the named runs, whatever they hold')
    .option('--json', 'print a list of the worktrees as JSON')
    .action(async (names: string[], options: CleanOptions & { json?: boolean }) => {
      refuseInsideRun('clean', process.env);
      if (options.force && names.length === 0) throw new UsageError('--force needs the runs whose work is to go');
      const named = names.length > 0 ? names.map((name) => namedRun(command, name).id) : undefined;
      const all = named ? listRuns(stateFolder(process.env)) : await chosenRuns(command);
      const runs = named ? inWorktreesOf(named, all) : all;
      const cleaned = await cleanRuns(runs, { ...options, folder: folderOf(command) }, process.env);
      const copies = await cleanCopies(all, { named, dryRun: options.dryRun });
      if (options.json) printJson(cleaned);
      else printCleaned(cleaned, options);
      for (const each of copies) {
        const print = options.json || each.problem ? printWarning : printLine;
        print(describeCopies(each, options));
      }
      const isKept = cleaned.some(({ removed }) => !removed) || copies.some(({ problem }) => problem);
      if (named && isKept) process.exitCode = EXIT_CODES.FAIL;
    });
}

/** A worktree is judged by its latest run, which may be later than the one that is named. */
function inWorktreesOf(named: string[], runs: StoredRun[]): StoredRun[] {
  const paths = runs.flatMap(({ folder, overview }) => (named.includes(folder.id) && overview.worktree?.path) || []);
  return runs.filter(({ overview }) => paths.includes(overview.worktree?.path ?? ''));
}

function describeCopies({ runId, files, problem }: CleanedCopies, { dryRun }: CleanOptions): string {
  if (problem) return `run ${runId} keeps its copies of ignored files: ${problem}`;
  const names = inertLine(listSome(files, 5, String).join(', '), 400);
  return `${dryRun ? 'Would remove' : 'Removed'} the copies that run ${runId} kept of ${names}`;
}

function printCleaned(cleaned: Cleaned[], { dryRun }: CleanOptions): void {
  const [gone, stays] = dryRun ? ['would remove', 'would keep'] : ['removed', 'kept'];
  const rows = cleaned.map(({ runId, removed, bytes, reason }) => [
    removed ? gone : stays,
    runId,
    formatSize(bytes),
    inertLine(reason, 400),
  ]);
  printLine(rows.length > 0 ? alignColumns(rows) : 'No worktrees to remove.');
  const kept = cleaned.filter(({ removed }) => !removed);
  if (kept.length === 0) return;
  const size = formatSize(kept.reduce((sum, { bytes }) => sum + bytes, 0));
  printLine(`Left: ${plural(kept.length, 'worktree')}, ${size}. To remove one anyway: chaperone clean RUN --force`);
}

function formatSize(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
