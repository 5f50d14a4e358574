// When an agent makes a worktree for a subagent, it turns a relative `core.hooksPath` into an absolute one, in the
// settings that all worktrees share. The hooks would then stop running once the project is moved.
import { rmSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { listRunFolders, type RunFolder } from '../journal/folders.js';
import { writeAtomically } from '../system/atomic.js';
import { readText } from '../system/read-text.js';
import { type GitOptions, git, gitText, rethrowUnlessNo } from '../workspace/git.js';

const SETTING = 'core.hooksPath';

interface Note {
  relative: string;
  /** The repository's main checkout, from which the agent resolves the path. */
  checkout: string;
}

/** It exists only until its run is closed. */
const noteOf = ({ dir }: RunFolder): string => join(dir, 'hooks-path');

export async function noteHooksPath(folder: RunFolder, repository: GitOptions): Promise<void> {
  const path = await readHooksPath(repository);
  if (path === undefined) return;
  const checkout = await findMainCheckout(repository);
  // The subagent of another live run in this repository may have changed it already.
  const relative = isAbsolute(path)
    ? listRunFolders(folder.state)
        .map(readNote)
        .find((note) => note.checkout === checkout && isMadeFrom(path, note))?.relative
    : path;
  if (relative) writeAtomically(noteOf(folder), `${relative}\0${checkout}`);
}

/** Gives the warning if it had to be put back. */
export async function restoreHooksPath(folder: RunFolder, repository: GitOptions): Promise<string[]> {
  const note = readNote(folder);
  if (note.relative === '') return [];
  const isChanged = isMadeFrom((await readHooksPath(repository)) ?? '', note);
  if (isChanged) await git(['config', '--local', '--', SETTING, note.relative], repository);
  rmSync(noteOf(folder));
  return isChanged ? [`Git's ${SETTING} was made absolute during the run, and is now ${note.relative} again.`] : [];
}

function readNote(folder: RunFolder): Note {
  const [relative = '', checkout = ''] = readText(noteOf(folder)).split('\0');
  return { relative, checkout };
}

/** The git folder of a submodule or of a bare repository lies in no checkout. */
async function findMainCheckout(repository: GitOptions): Promise<string> {
  const question = ['rev-parse', '--path-format=absolute', '--git-common-dir', '--show-toplevel'];
  const [common = '', own = ''] = (await gitText(question, repository)).split('\n');
  return basename(common) === '.git' ? dirname(common) : own;
}

function readHooksPath(repository: GitOptions): Promise<string | undefined> {
  return gitText(['config', '--local', '--get', SETTING], repository).catch(rethrowUnlessNo);
}

function isMadeFrom(path: string, { relative, checkout }: Note): boolean {
  return checkout !== '' && isAbsolute(path) && resolve(path) === resolve(checkout, relative);
}
