import { rmSync } from 'node:fs';
import { LOCAL_SETTINGS } from '../agents/leftovers.js';
import { messageOf } from '../core/errors.js';
import type { Closed, Ending, Timed } from '../core/events.js';
import type { RunView } from '../core/fold.js';
import { buildResult } from '../core/fold-result.js';
import { maskFields } from '../core/mask-fields.js';
import type { ProcessIdentity } from '../core/process.js';
import { prefixOf } from '../core/snapshots.js';
import { clip } from '../core/text.js';
import { verdictOf } from '../core/verdict.js';
import type { RunFolder } from '../journal/folders.js';
import { removeSandboxFolders } from '../sandbox/leftovers.js';
import type { KnownSecrets } from '../secrets/known.js';
import { bestEffort, bestEffortAsync } from '../system/best-effort.js';
import { removeFolder } from '../system/remove.js';
import { NO_CHANGES } from '../workspace/store/changes.js';
import type { Names } from './artifact-names.js';
import { artifactsIn, writeArtifacts } from './artifacts.js';
import { prepareArtifactsFolder } from './artifacts-folder.js';
import { restoreHooksPath } from './hooks-path.js';
import { takeLastLook } from './last-look.js';
import { readPlan } from './plan.js';
import { findTampered, hasNewAllowRules } from './tampering.js';

const MESSAGE_LIMIT = 8000;

interface Remains {
  folder: RunFolder;
  view: RunView;
  ending: Ending;
  secrets: KnownSecrets;
  lastOutput: string;
  /** Processes that could not be ended. */
  survivors: ProcessIdentity[];
  /** Cuts the look at the project short. The reports are written all the same. */
  signal?: AbortSignal;
}

/** Writes the reports of a run whose processes are gone, and gives the event that closes its journal. */
export async function closeRun({
  folder,
  view,
  ending,
  secrets,
  lastOutput,
  survivors,
  signal,
}: Remains): Promise<Timed<Closed>> {
  const { mask } = secrets;
  bestEffort(() => rmSync(folder.agent, { recursive: true, force: true }));
  await removeSandboxFolders(folder.sandbox);
  const [{ work, ownCommits, warnings: aboutWork }, aboutProtected, aboutHooks] = await Promise.all([
    takeLastLook(folder, view, secrets, signal),
    warnOfProtected(view, ending, signal).catch((error: unknown) => [
      `It is not known whether protected files changed: ${messageOf(error)}`,
    ]),
    restoreHooksPath(folder, { cwd: view.started.project }).catch((error: unknown) => [
      `Git's core.hooksPath may have been left absolute: ${messageOf(error)}`,
    ]),
    bestEffortAsync(removeFolder(folder.trials)),
  ]);
  const passedUnchanged = work?.unchanged === true && verdictOf(ending.reason) === 'PASS' && ending.reason !== 'listed';
  const leaks = work?.leaks ?? [];
  const warnings = [
    ...(ending.reason === 'secret_added' ? [] : leaks),
    leaks.length > 0 && warnOfSecretLeft(folder, view),
    ...aboutWork,
    ...(work?.weakenedTests ?? []),
    passedUnchanged && 'No files changed: the checks may have passed all along.',
    ...aboutProtected,
    ...aboutHooks,
    survivors.length > 0 && `Processes could not be ended: ${survivors.map(({ pid }) => pid).join(', ')}.`,
  ].filter((warning) => warning !== false);
  const facts = maskFields({ changes: work?.changes ?? NO_CHANGES, lastOutput, warnings }, mask);
  const planned = view.started.settings.plan !== 'never' && (view.plan ?? readPlan(view)) !== null;
  const prefix = prefixOf(view.baseline);

  const closedIn = (dir: string, more: string[], names?: Names): Timed<Closed> => ({
    type: 'closed',
    at: Date.now(),
    ...facts,
    warnings: [...facts.warnings, ...more],
    ownCommits: ownCommits?.map(({ id, message }) => ({ id, message: clip(mask(message), MESSAGE_LIMIT) })),
    tree: work?.snapshot.tree,
    isComplete: work?.snapshot.leftOut.length === 0,
    ...(leaks.length > 0 && { leaks: leaks.map(mask) }),
    planned,
    artifacts: artifactsIn(dir, folder, view.started.at, names),
  });
  try {
    const { dir, names, warnings: renamed } = prepareArtifactsFolder(view.started);
    const closed = closedIn(dir, renamed, names);
    writeArtifacts(buildResult(view, ending, closed), folder, mask, prefix);
    return closed;
  } catch (error) {
    const closed = closedIn(folder.dir, [mask(`The reports could not be written in their place: ${messageOf(error)}`)]);
    bestEffort(() => writeArtifacts(buildResult(view, ending, closed), folder, mask, prefix));
    return closed;
  }
}

function warnOfSecretLeft({ id }: RunFolder, { started: { worktree } }: RunView): string {
  return worktree
    ? `The secret is still in the run's worktree, and in what it committed, so do not push the branch ${worktree.branch}. \`chaperone clean ${id} --force\` removes the worktree and that branch.`
    : `The secret is still in the project, so push nothing. \`chaperone undo ${id}\` takes back the run's changes, and its commits on the current branch.`;
}

async function warnOfProtected(view: RunView, ending: Ending, signal: AbortSignal | undefined): Promise<string[]> {
  const tampered = ending.reason === 'tampered' ? [] : await findTampered(view, signal);
  return [
    tampered.length > 0 && `Protected files changed: ${tampered.join(', ')}.`,
    hasNewAllowRules(view) && `The allow rules in ${LOCAL_SETTINGS} changed during the run.`,
  ].filter((warning) => warning !== false);
}
