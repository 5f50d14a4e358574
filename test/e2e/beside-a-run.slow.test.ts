// The user works in their checkout while the real Claude Code waits for the model.
import { expect, test } from 'vitest';
import { bash, DONE, gate, scenario } from '../support/scenario.js';

test("the user's commit and draft are no part of the run, and survive its undo", async () => {
  const thinking = gate();
  const { run, json, sh, asked } = await scenario({
    defaults: true,
    script: [bash('echo one > one.txt'), thinking.before(bash('echo two > two.txt')), DONE],
  });
  const running = run();
  await asked(2);
  sh('echo mine > mine.txt; git add mine.txt; git commit -qm mine; echo draft > draft.md');
  thinking.open();
  const { changes } = await running;
  expect([changes.files.map(({ path }) => path), changes.commits]).toEqual([['one.txt', 'two.txt'], []]);
  expect((await json(['undo'])).data).toMatchObject({ files: ['one.txt', 'two.txt'], notes: [] });
  expect(sh('git log --format=%s; git status --porcelain')).toBe('mine\nstart\n?? draft.md\n');
});
