// Files that git stores in another form than the disk has them.
import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { storeOf } from '../workspace/support.js';
import { landingProject, writing } from './support.js';

/** Old files are not compared with the index by their content, just as in a real checkout. */
const SETTLE = 'git ls-files -z | xargs -0 touch -t 202001010000; git update-index -q --refresh';

test('a file comes back with the bytes that it had on the disk, and leaves the index', async () => {
  const { run, undo, sh, read } = landingProject({ '.gitattributes': '* text=auto\n', 'dos.txt': 'one\r\ntwo\r\n' });
  sh(SETTLE);
  expect(sh('git cat-file -s HEAD:dos.txt')).toBe('8');
  const result = await run(async (agent) => {
    await agent.edit({ 'dos.txt': 'agent\r\n' });
    await agent.within(() => sh('git add dos.txt 2>/dev/null'));
    await agent.stop();
  });
  await undo(result);
  expect([read('dos.txt'), sh('git diff --cached --name-only')]).toEqual(['one\r\ntwo\r\n', '']);
});

test("a converted file is no work of the user's, is not kept unless it changed, and can change in a resumed run", async () => {
  const large = randomBytes(1_000_000).toString('base64').replace(/.{76}/g, '$&\r\n');
  const files = { '.gitattributes': '*.bat eol=crlf\n', 'large.bat': large };
  const { run, resume, undo, sh, read, project, state } = landingProject(files);
  sh(SETTLE);
  expect((await storeOf(project)).record.repository.uncommitted).toEqual([]);
  const { runId } = await run(writing({ 'b.txt': 'b\n' }));
  expect(Number.parseInt(sh(`du -sk ${state}/runs/${runId}/baseline`), 10)).toBeLessThan(300);
  await undo(await resume(runId, writing({ 'large.bat': 'short\r\n' })));
  expect(read('large.bat') === large).toBe(true);
});

test('a file under a filter that keeps its size comes back as plain text, in a project that is a subfolder', async () => {
  const { runIn, undo, sh, read, write } = landingProject();
  sh('for way in clean smudge; do git config filter.rot.$way "tr a-z n-za-m"; done');
  write({ 'sub/.gitattributes': '*.sec filter=rot\n', 'sub/key.sec': 'password\n' });
  sh(`git add -A; git commit -qm secret; ${SETTLE}`);
  await undo(await runIn('sub', writing({ 'key.sec': 'agent\n' })));
  expect(read('sub/key.sec')).toBe('password\n');
});

test('a filter that keeps its key where git-crypt does works in a worktree, and in the one where merge checks', async () => {
  const { inWorktree, merge, sh, read, commit } = landingProject();
  const filter = 'tr a-z $(cat "$(git rev-parse --git-dir)/git-crypt/keys/default")';
  sh('mkdir -p .git/git-crypt/keys; echo n-za-m > .git/git-crypt/keys/default; git config filter.crypt.required true');
  sh(`for way in clean smudge; do git config filter.crypt.$way '${filter}'; done`);
  commit({ '.gitattributes': '*.sec filter=crypt\n', 'old.sec': 'old\n' });
  const result = await inWorktree({ 'new.sec': 'new\n' }, { verify: 'grep -q old old.sec' });
  commit({ 'later.txt': 'later\n' });
  expect(await merge(result)).toMatchObject({ outcome: 'merged' });
  expect([read('new.sec'), sh('git cat-file blob HEAD:new.sec')]).toEqual(['new\n', 'arj']);
  expect(read('.git/git-crypt/keys/default')).toBe('n-za-m\n');
});
