// The user works in their checkout while the real Claude Code waits for the model.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, DONE, gate, scenario } from '../support/scenario.js';

test("what a hook writes is in the diff, and a formatter's work is undone", async () => {
  const thinking = gate();
  const format = 'sleep 0.3; echo formatted >> one.txt; echo log > hook.txt; touch hook.done';
  const { run, json, asked, project } = await scenario({
    defaults: true,
    files: {
      '.gitignore': '*.done\n',
      '.claude/settings.json': JSON.stringify({
        hooks: { PostToolUse: [{ hooks: [{ type: 'command', command: format, async: true }] }] },
      }),
    },
    script: [bash('echo one > one.txt'), thinking.before(DONE)],
  });
  const running = run();
  await asked(2);
  await expect.poll(() => existsSync(join(project, 'hook.done'))).toBe(true);
  thinking.open();
  expect((await running).changes.files.map(({ path }) => path)).toEqual(['hook.txt', 'one.txt']);
  expect((await json(['undo'])).data.files).toContain('one.txt');
});
