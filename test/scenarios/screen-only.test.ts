import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, claude, DONE, scenario, tool } from '../support/scenario.js';

const SCREEN_ONLY = ['--screen-only'];

test('a whole task runs on menus and the signal file', async () => {
  const s = await scenario({
    setUp: false,
    script: (p) => [
      bash('touch a'),
      bash('touch a'),
      bash('touch b\nsudo ls'),
      tool('Write', { file_path: join(p, 'src/c.txt'), content: 'c' }),
      DONE,
      bash('touch fixed'),
      DONE,
    ],
  });
  const result = await s.run([...SCREEN_ONLY, '--verify', 'ls fixed']);
  expect(result).toMatchObject({ verdict: 'PASS', fixRounds: 1, decisions: { allowed: 4, denied: 1 } });
  expect(result.warnings).toContainEqual(expect.stringContaining('unjudged'));
  expect(result.changes.files.map(({ path }) => path)).toEqual(['a', 'fixed', 'src/c.txt']);
  expect(s.model.requests[0].tools).not.toContain('AskUserQuestion');
  expect(s.told()[3]).toContain('Chaperone denied');
  expect(s.ran()).toEqual([]);
});

test('prompts that are cut, wrapped or unmatched are denied, and trip the breaker', async () => {
  const s = await scenario({
    script: [
      bash(`sudo hidden\n${'touch a\n'.repeat(120)}`),
      bash(`touch ${'long '.repeat(90)}`),
      bash('frobnicate'),
      DONE,
    ],
  });
  const result = await s.run([...SCREEN_ONLY, '--policy', 'trusting']);
  expect(result).toMatchObject({
    reason: 'circuit_breaker',
    decisions: { allowed: 0, denied: 3 },
    changes: { files: [] },
  });
  expect(s.ran()).toEqual([]);
});

test('in a run with hooks, a prompt that none answers is judged from the screen', async () => {
  const deaf = `#!/bin/sh\n[ "$1" = --settings ] && sed -i.bak 's#/PermissionRequest"#/Ignored"#' "$2"\nexec '${claude}' "$@"\n`;
  const s = await scenario({
    agent: deaf,
    script: (p) => [tool('Write', { file_path: join(p, '.vscode/a.json'), content: '{}' }), DONE],
  });
  expect(await s.run()).toMatchObject({
    verdict: 'PASS',
    decisions: { allowed: 1 },
    changes: { files: [{ path: '.vscode/a.json' }] },
  });
  expect(s.events()).toContainEqual(expect.objectContaining({ type: 'call', via: 'screen' }));
});
