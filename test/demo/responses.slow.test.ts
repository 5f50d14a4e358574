import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { OFFLINE_SETTINGS } from '../../src/demo/responses/home.js';
import { DIRECT_MODEL, patch } from '../support/codex.js';
import { bash, DONE, scenario, tool } from '../support/scenario.js';

test.each([{}, { model: DIRECT_MODEL }])("a script in Claude Code's words drives the bare Codex: %o", async (model) => {
  const s = await scenario({
    on: 'codex',
    codexSettings: { ...OFFLINE_SETTINGS, ...model },
    script: (p) => [
      tool('Write', { file_path: join(p, 'sub/a'), content: 'one\n\ntwo three\nfour\nthru\n' }),
      tool('Edit', { file_path: join(p, 'sub/a'), old_string: 'thr', new_string: 'f\nr', replace_all: true }),
      tool('Read', { file_path: join(p, 'sub/a') }),
      patch('*** Delete File: README.md'),
      bash('pwd; exit 3', { workdir: 'sub' }),
      DONE,
    ],
  });
  const options = { cwd: s.project, env: s.env, extendEnv: false, stdin: 'ignore' } as const;
  const { stdout } = await execa(s.agent, ['exec', '--sandbox', 'danger-full-access', 'Paint the shed'], options);
  expect([stdout, s.has('README.md')]).toEqual([DONE.text, false]);
  expect(s.model.requests[0].tools.includes('exec')).toBe(!('model' in model));
  expect(s.told()[0]).toContain('Paint the shed');
  expect(s.told()[3]).toContain('one\n\ntwo f\nree\nfour\nf\nru\n');
  expect(s.told()[5]).toMatch(new RegExp(`^(?!.*four).*code 3.*${s.project}/sub`, 's'));
});
