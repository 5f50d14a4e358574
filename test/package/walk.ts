import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { repository } from '../support/cli.js';
import { bash, claude, DONE, scenario } from '../support/scenario.js';

const FILES = {
  'chaperone.yaml': `claude: ${claude}\n`,
  'sum.mjs': 'export const sum = (a, b) => a - b;\n',
  'sum.test.mjs': `import assert from 'node:assert';
import test from 'node:test';
import { sum } from './sum.mjs';
test('adds', () => assert.equal(sum(1, 2), 3));
`,
};

/** Types the commands of "From run to merge" in docs/terminal.md, with the `chaperone` in this folder. */
export async function expectWalk(bin: string) {
  const [walk] = /## From run to merge[\s\S]*?\n## /.exec(readFileSync(join(repository, 'docs/terminal.md'), 'utf8'));
  const s = await scenario({
    files: FILES,
    script: [
      bash("sed -i.old 's/a - b/a + b/' sum.mjs && rm sum.mjs.old"),
      DONE,
      bash('echo Adds. >> README.md'),
      DONE,
    ],
  });
  const options = { cwd: s.project, env: { ...s.env, PATH: `${bin}:${s.env.PATH}` }, extendEnv: false };
  const printed = {};
  for (const line of walk.match(/^chaperone .*/gm)) {
    if (line === 'chaperone merge') s.sh('touch other; git add other; git commit -qm Meanwhile; echo mine > notes');
    printed[line.split(' ')[1]] = (await execa('sh', ['-c', line], { ...options, stdin: 'ignore' })).stdout;
  }

  expect(printed).toEqual({
    run: expect.stringMatching(/^✅ PASS[\s\S]*Next step: chaperone merge/),
    diff: expect.stringContaining('+export const sum = (a, b) => a + b;'),
    resume: expect.stringMatching(/^✅ PASS[\s\S]*2 files/),
    list: expect.stringMatching(/proven +2 files \+2 -1 +ready.*\n.* resumed/),
    merge: expect.stringContaining('The checks passed on the merged tree.'),
    clean: expect.stringMatching(/^removed .* merged$/),
  });
  expect(s.model.requests[2].conversation).toMatch(/Fix the sum[\s\S]*also describe it in the README/);
  expect(s.sh('git log --format=%s; git show --format= --name-only; git status --short; git branch')).toBe(
    'Fix the sum\nMeanwhile\nstart\nREADME.md\nsum.mjs\n?? notes\n* main\n',
  );
}
