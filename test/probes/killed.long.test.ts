import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, DONE, scenario } from '../support/scenario.js';

const WORK = 'exports.add = (a, b) => a + b;';
/** It kills the supervisor itself, so that the mutant's own time limit cannot come first. */
const CHECK = `if grep -q "a - b" sum.js; then
  until [ -s "$HOME/pid" ]; do sleep 0.05; done
  pwd > "$HOME/copy"; kill -9 "$(cat "$HOME/pid")"; sleep 600
fi`;

test('after a SIGKILL while a mutant is tried, the work is as the agent left it, and the copy is gone', async () => {
  const s = await scenario({ files: { 'sum.js': '' }, script: [bash(`echo '${WORK}' > sum.js`), DONE] });
  await s.detach(['--verify', CHECK]);
  s.sh(`echo ${s.view().started.supervisor.pid} > "$HOME/pid"`);
  await expect.poll(() => s.view().closed).toBeDefined();
  const copy = readFileSync(join(s.home, 'copy'), 'utf8').trim();
  expect([copy, existsSync(copy), s.read('sum.js')]).toEqual([expect.stringContaining('/trials/'), false, `${WORK}\n`]);
  await expect.poll(() => s.processes()).toEqual([]);
});
