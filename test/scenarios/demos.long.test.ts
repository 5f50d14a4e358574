import { expect, test } from 'vitest';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { claude } from '../support/scenario.js';
import { tempDir } from '../support/temp.js';

test("the backlog's demo shows a dependency, a conflict that is resolved, a question and one failure", async () => {
  const env = { ...bareEnvironment(), TMPDIR: tempDir() };
  const { exitCode, stdout, stderr } = await chaperone(['demo', 'backlog', '--json', '--claude', claude], { env });
  expect(exitCode, String(stderr)).toBe(0);
  expect(JSON.parse(String(stdout)).tasks.map(({ state }) => state)).toEqual([
    'merged',
    'merged',
    'merged',
    'failed',
    'merged',
  ]);
  expect(stderr).toMatch(/5 asks: Should formatList.*backlog reply 5.*5 merged/s);
  expect(stderr).toMatch(/trim merged.*\] 3 started/s);
  expect(stderr).toMatch(/conflicts with the branch in parser.js, and goes back to its agent/);
});

test('a demo shows an untested line', async () => {
  const env = { ...bareEnvironment(), TMPDIR: tempDir() };
  const { exitCode, stdout } = await chaperone(['demo', 'untested', '--claude', claude], { env });
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/Partly proven: .* No test runs \S+:\d/)]);
});
