import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resultOf } from '../../src/core/fold-result.js';
import { readView } from '../../src/journal/read.js';
import { appendToJournal } from '../../src/journal/write.js';
import { landingProject, lines, writing } from '../landing/support.js';
import { decided, ended, event, held, runStore } from '../support/journals.js';
import { tempDir } from '../support/temp.js';
import { boardOf, storedBoard, textOf } from './support.js';

const heldCall = (tool: string, input: object) => [event(1, 'call', { request: 1, tool, input }), ...held(1)];

test('held calls are listed one to a row, and a new one goes below those that were shown', async () => {
  const { store, read } = await storedBoard();
  const older = store(9, [], { runId: 'older' });
  const newer = store(5, held(3), { runId: 'newer' });
  const rows = async () => (await read()).match(/(?<=<li id="held-)[\w-]+/g);
  expect(await rows()).toEqual(['newer-1']);
  appendToJournal(newer.journal, held(1, 2));
  // This one was held first, and reached its journal late.
  appendToJournal(older.journal, held(4));
  expect(await rows()).toEqual(['newer-1', 'older-1', 'newer-2']);
});

test.each([
  [
    'Write',
    { file_path: 'a.js', content: 'say("a");\n<b>\n' },
    'Write a.js|All that it will hold: 2 lines|+say("a");|+<b>',
  ],
  [
    'Edit',
    { file_path: 'a.js', old_string: 'one\ntwo', new_string: 'one\n2\u202e', replace_all: true },
    'Edit a.js|replace_all: true|The change: 3 lines|one|-two|+2<U+202E>',
  ],
  [
    'apply_patch',
    { files: 'a.js', add: [], patch: '*** Update File: a.js\n-one\n+1' },
    'a.js|The change: 3 lines|*** Update File: a.js|-one|+1',
  ],
  ['mcp__db__run', { sql: 'DROP\nTABLE "a"…' }, 'mcp__db__run|sql: DROP|TABLE "a"…|Cut'],
])('a held %s is shown as text', async (tool, input, shown) => {
  const { store, read } = await storedBoard();
  store(1, heldCall(tool, input));
  expect(textOf(await read())).toContain(shown);
});

test('a run that ended on a call shows it, and is resumed from the board only where that can work', async () => {
  const { store, read, post } = await storedBoard();
  const events = [decided(2, 'escalate', 'terraform apply'), ...ended(1, 'policy')];
  store(3, events, { runId: 'open' });
  store(3, events, { runId: 'cleaned', workspace: join(tempDir(), 'gone') });
  store(3, events, { runId: 'masked', checks: ['TOKEN=[masked] npm test'] });
  const page = await read();
  expect(page.match(/terraform apply/g)).toHaveLength(3);
  expect(page.match(/(?<=id="resume-approve-)\w+/g)).toEqual(['open']);
  expect(textOf(await read('runs/open'))).toMatch(/Follow up.*terraform apply.*Approve and resume/);
  expect(textOf(await read('runs/cleaned'))).toContain('No follow-up: its folder has been removed');
  expect(textOf(await read('runs/masked'))).toContain('No follow-up: --verify held a secret');
  store(1, [], { runId: 'later', resumedFrom: 'open' });
  expect(await post({ action: 'resume-approve', id: 'open' })).toMatch(/^400 Run later has gone on/);
});

test.each([
  ['verified', 'chaperone backlog status b1'],
  ['checks_failed', 'chaperone backlog status b1'],
  ['needs_answer', "chaperone backlog reply 7 'YOUR ANSWER' --backlog b1"],
  ['policy', 'chaperone resume r1 --approve && chaperone backlog resume b1'],
] as const)("a backlog's task that ends as %s has the backlog's next step", (reason, nextStep) => {
  const ofBacklog = { backlogId: 'b1', taskId: '7', title: 'Add one' };
  const folder = runStore(tempDir(), '/project')(2, ended(1, reason), { runId: 'r1', ofBacklog });
  expect(resultOf(readView(folder))).toMatchObject({ nextStep, title: 'Add one' });
});

test("the stored report of a backlog's task is headed by that task, and leads to the backlog", async () => {
  const p = landingProject();
  const ofBacklog = { backlogId: 'b1', taskId: '7', title: 'Add one' };
  const { artifacts } = await p.run(writing({ 'one.txt': '1\n' }), { worktree: true }, { ofBacklog });
  const [html, markdown] = [artifacts.html, artifacts.markdown].map((path) => p.sh(`cat '${path}'`));
  expect(html).toContain('<h1>Add one</h1>');
  expect(markdown).toContain('PASS — Add one');
  for (const text of [html, markdown]) expect(text).toContain('chaperone backlog merge --backlog b1');
});

test('after a merge and a follow-up, the board shows what Merge will commit, where, and why it did not', async () => {
  const p = landingProject({ '.gitignore': '.env\n', '.env': 'API_TOKEN=open-sesame-123\n' });
  const first = await p.inWorktree({ 'one.txt': '1\n', 'two.txt': '2\n' });
  await p.merge(first);
  const { runId: id } = await p.resume(first.runId, writing({ 'one.txt': null, 'a.txt': lines({ 2: 'two' }) }), {
    message: 'Remove one',
  });
  p.commit({ 'a.txt': lines({ 2: 'mine' }) });
  const { read, post } = await boardOf(p.project, p.env);
  const readReport = async (runId: string) =>
    textOf(await read(/<iframe.*? src="(.*?)"/.exec(await read(`runs/${runId}`))[1]));

  expect(await readReport(first.runId)).toContain('Next step|None: it is merged.');
  expect(await readReport(first.runId)).not.toContain('before you merge');
  expect(await readReport(id)).toMatch(/Follow-up: Remove one\|First asked: Do the task.*before you merge/);
  expect(await read()).toMatch(
    /data-branch="main" data-question="Merge “Follow-up: Remove one” into main\?\s+• .*trials/,
  );

  expect(await post({ action: 'merge', id, branch: 'other' })).toMatch(/^400 main is checked out now, and not other/);
  expect(await post({ action: 'merge', id, branch: 'main' })).toMatch(/^400 Not merged/);
  expect(textOf(await read())).toContain('It conflicts with main in|a.txt|.|Resolve and merge');

  // The token is only beside the change, so the run adds no secret.
  p.commit({ 'a.txt': lines({ 5: 'open-sesame-123' }) });
  const page = await read();
  expect(page).toContain('Since then, main has moved.');
  const diff = textOf(await read(/data-load="(.*?)"/.exec(page)[1].replaceAll('&amp;', '&')));
  expect(diff).toMatch(/^One commit of 2 files: Remove one\|a.txt.*\|two\|3\|4\|\[masked\]\|one.txt\|deleted/);
  expect(await post({ action: 'merge', id, branch: 'main' })).toMatch(/^200/);
  expect(p.sh('git show --format=%s --name-status')).toBe('Remove one\n\nM\ta.txt\nD\tone.txt');
});
