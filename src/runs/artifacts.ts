import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Started, Timed } from '../core/events.js';
import { ARTIFACTS_ROOT, LATEST_ARTIFACTS } from '../core/layout.js';
import type { Mask } from '../core/mask.js';
import type { Artifacts, Result } from '../core/result.js';
import { KEPT_FOR, type RunFolder } from '../journal/folders.js';
import { renderHtml } from '../report/html.js';
import { renderJunit } from '../report/junit.js';
import { renderMarkdown } from '../report/markdown.js';
import { copyAtomically, writeAtomically } from '../system/atomic.js';
import { isHarness } from '../verify/harness/files.js';
import { findMix } from '../verify/harness/parts.js';
import { freeNamesIn, listEarlierResults, NAMES, type Names } from './artifact-names.js';

const LOG_NAME = /^claude_\d{8}_\d{6}\.log$/;

type Placed = Pick<Started, 'runId' | 'settings' | 'workspace' | 'worktree'>;

function artifactsFolder({ runId, settings, workspace, worktree }: Placed): string {
  if (settings.artifacts === undefined) return join(workspace, LATEST_ARTIFACTS);
  // Runs in worktrees go on side by side, under the same settings.
  return worktree ? join(settings.artifacts, runId) : settings.artifacts;
}

export function artifactsIn(dir: string, folder: RunFolder, startedAt: number, chosen: Names = NAMES): Artifacts {
  const stamp = new Date(startedAt).toISOString().replace(/[-:]/g, '').replace('T', '_').slice(0, 15);
  const names = { ...chosen, log: `claude_${stamp}.log` };
  const paths = Object.fromEntries(Object.entries(names).map(([key, name]) => [key, join(dir, name)])) as typeof names;
  return { dir, ...paths, journal: folder.journal, recording: folder.recording };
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

/** `result.json` comes last, so that whoever sees it finds the others. */
export function writeArtifacts(result: Result, folder: RunFolder, mask: Mask, prefix: string): void {
  // The run keeps a copy of the page, as only now are the secrets known that its view of the patch must hide.
  writeAtomically(folder.page, renderHtml(result, folder, { mask, harnessOf, prefix }));
  publishStored(result, folder);
}

/** Copies the page, the log and the patch from the run's folder, and then writes the result. */
export function publishStored(result: Result, folder: RunFolder): void {
  const { artifacts } = result;
  for (const [source, target] of [
    [folder.page, artifacts.html],
    [folder.log, artifacts.log],
    [folder.patch, artifacts.patch],
  ] as const) {
    if (!existsSync(source)) writeAtomically(target, '');
    else if (source !== target) copyAtomically(source, target);
  }
  writeResult(result);
}

function harnessOf(path: string): 'whole' | 'part' | undefined {
  return isHarness(path) ? 'whole' : findMix(path) && 'part';
}

/** The files that can be made from the result alone. */
export function writeResult(result: Result): void {
  const { artifacts } = result;
  writeAtomically(artifacts.markdown, renderMarkdown(result));
  writeAtomically(artifacts.junit, renderJunit(result));
  writeAtomically(artifacts.result, `${JSON.stringify(result, null, 2)}\n`);
}
