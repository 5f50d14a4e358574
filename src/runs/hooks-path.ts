// When Claude Code makes a worktree for a subagent, it turns a relative `core.hooksPath` into an absolute one, in the
// settings that all worktrees share. The hooks would then stop running once the project is moved.
import { rmSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import { listRunFolders, type RunFolder } from '../journal/folders.js';
import { writeAtomically } from '../system/atomic.js';
import { readText } from '../system/read-text.js';
import { type GitOptions, git, gitText, rethrowUnlessNo } from '../workspace/git.js';

const SETTING = 'core.hooksPath';

/** It exists only until its run is closed. */
const noteOf = ({ dir }: RunFolder): string => join(dir, 'hooks-path');

export async function noteHooksPath(folder: RunFolder, repository: GitOptions): Promise<void> {
  const path = await readHooksPath(repository);
  if (path === undefined) return;
  // The subagent of another live run may have changed it already.
  const relative = isAbsolute(path)
    ? listRunFolders(folder.state)
        .map((other) => readText(noteOf(other)))
        .find((noted) => isMadeFrom(path, noted))
    : path;
  if (relative !== undefined) writeAtomically(noteOf(folder), relative);
}

/** Gives the warning if it had to be put back. */
export async function restoreHooksPath(folder: RunFolder, repository: GitOptions): Promise<string[]> {
  const noted = readText(noteOf(folder));
  if (noted === '') return [];
  const isChanged = isMadeFrom((await readHooksPath(repository)) ?? '', noted);
  if (isChanged) await git(['config', '--local', '--', SETTING, noted], repository);
  rmSync(noteOf(folder));
  return isChanged ? [`Git's ${SETTING} was made absolute during the run, and is now ${noted} again.`] : [];
}

function readHooksPath(repository: GitOptions): Promise<string | undefined> {
  return gitText(['config', '--local', '--get', SETTING], repository).catch(rethrowUnlessNo);
}

function isMadeFrom(path: string, relative: string): boolean {
  const end = normalize(`/${relative}/`);
  return relative !== '' && isAbsolute(path) && normalize(`${path}/`).endsWith(end);
}
