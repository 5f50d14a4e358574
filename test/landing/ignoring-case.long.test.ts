// On a disk that ignores case, a rename that changes only the case is a rename.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { repository } from '../support/cli.js';
import { sh as shIn } from '../support/repository.js';
import { tempDir } from '../support/temp.js';
import { landingProject, wholeState } from './support.js';

const RENAMES = 'git mv button.js Button.js; echo more >> Button.js; mv parts moving; mv moving Parts';

/** Shows the files of `folder` at `mount`, on a disk that ignores case. */
async function mountFolding(folder: string, mount: string) {
  writeFileSync(join(folder, 'probe'), '');
  const server = execa('/usr/bin/python3', [join(repository, 'test/support/folding-disk.py'), folder, mount]);
  onTestFinished(async () => {
    await execa('fusermount', ['-uz', mount]);
    await server;
  });
  await Promise.race([server, expect.poll(() => existsSync(join(mount, 'PROBE'))).toBe(true)]);
  rmSync(join(mount, 'probe'));
}

/** The mount is slow, so git's own folder lies beside it. */
async function projectOnFoldingDisk() {
  const place = landingProject({ 'button.js': 'button\n', 'parts/a.js': 'a\n' });
  const [files, beside] = [tempDir(), tempDir()];
  place.sh(`git config core.ignorecase true; git init -q --separate-git-dir ${beside}/git; mv .git * ${files}`);
  await mountFolding(files, place.project);
  return place;
}

const renaming = async (agent) => {
  await agent.within(() => shIn(agent.workspace, RENAMES));
  await agent.stop();
};

function expectRenames({ changes }) {
  expect(changes.files.map(({ status, path }) => `${status} ${path}`)).toEqual([
    'added Button.js',
    'added Parts/a.js',
    'deleted button.js',
    'deleted parts/a.js',
  ]);
}

test('undo gives a file and a folder their old names', async () => {
  const { run, undo, sh, project } = await projectOnFoldingDisk();
  const before = wholeState(project, sh);
  const result = await run(renaming);
  const after = wholeState(project, sh);
  expectRenames(result);
  await undo(result);
  expect(wholeState(project, sh)).toEqual(before);
  await undo(result, { redo: true });
  expect(wholeState(project, sh)).toEqual(after);
});

test('merge commits the new names alone, and its undo the old ones', async () => {
  const { run, merge, undo, sh } = await projectOnFoldingDisk();
  const result = await run(renaming, { worktree: true });
  const names = () =>
    sh('git ls-tree -r --name-only HEAD | grep js; ls | grep -i "button\\|parts"; git status -s -uno');
  expectRenames(result);
  // The files of a merge pass through a temporary folder, which on macOS ignores case too.
  const temporary = tempDir();
  await mountFolding(tempDir(), temporary);
  vi.stubEnv('TMPDIR', temporary);
  expect(await merge(result)).toMatchObject({ outcome: 'merged' });
  expect(names()).toBe('Button.js\nParts/a.js\nButton.js\nParts');
  expect(await undo(result)).toMatchObject({ outcome: 'undone' });
  expect(names()).toBe('button.js\nparts/a.js\nbutton.js\nparts');
});
