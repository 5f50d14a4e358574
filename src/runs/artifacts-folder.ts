// Apart from `artifacts.ts`, so that a run loads no renderer of reports before its agent starts.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Started, Timed } from '../core/events.js';
import { ARTIFACTS_ROOT, LATEST_ARTIFACTS } from '../core/layout.js';
import { KEPT_FOR } from '../journal/folders.js';
import { freeNamesIn, listEarlierResults, NAMES, type Names } from './artifact-names.js';

const LOG_NAME = /^claude_\d{8}_\d{6}\.log$/;

type Placed = Pick<Started, 'runId' | 'settings' | 'workspace' | 'worktree'>;

function artifactsFolder({ runId, settings, workspace, worktree }: Placed): string {
  if (settings.artifacts === undefined) return join(workspace, LATEST_ARTIFACTS);
  // Runs in worktrees go on side by side, under the same settings.
  return worktree ? join(settings.artifacts, runId) : settings.artifacts;
}

/** An earlier run's results must not pass for this one's. */
export function clearArtifacts(started: Timed<Placed>): void {
  const { dir } = prepareArtifactsFolder(started);
  const isOldLog = (name: string): boolean =>
    LOG_NAME.test(name) &&
    statSync(join(dir, name)).mtimeMs < started.at - KEPT_FOR &&
    (started.settings.artifacts === undefined || readFileSync(join(dir, name)).includes('[chaperone] '));
  for (const name of readdirSync(dir).filter(isOldLog)) rmSync(join(dir, name), { force: true });
}

/**
 * Makes the folder, removes an earlier run's results, and gives the names for this run's. The default folder is
 * Chaperone's own. In one that the user named, any other file stays, and the result takes another name.
 */
export function prepareArtifactsFolder(started: Placed): { dir: string; names: Names; warnings: string[] } {
  const dir = artifactsFolder(started);
  const isDefault = started.settings.artifacts === undefined;
  if (isDefault && !existsSync(started.workspace)) throw new Error(`${started.workspace} is gone`);
  // Older wrappers make `latest` a link to a dated folder.
  if (isDefault && lstatSync(dir, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(dir);
  mkdirSync(dir, { recursive: true });
  for (const name of isDefault ? Object.values(NAMES) : listEarlierResults(dir))
    rmSync(join(dir, name), { force: true });
  const names = freeNamesIn(dir, started.runId);

  const ignoreFile = join(isDefault ? join(started.workspace, ARTIFACTS_ROOT) : dir, '.gitignore');
  const renamed = Object.values(NAMES).map((name) => `chaperone-*${name}`);
  const ignored = ['.gitignore', 'claude_*.log', ...Object.values(names), ...renamed].map((name) => `/${name}`);
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, isDefault ? '*\n' : `${ignored.join('\n')}\n`);
  const warnings = (Object.keys(NAMES) as (keyof Names)[])
    .filter((key) => names[key] !== NAMES[key])
    .map((key) => `${join(dir, NAMES[key])} is not this run's, and was left as it is. This run's is ${names[key]}.`);
  return { dir, names, warnings };
}
