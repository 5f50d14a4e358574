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

test('with every hook off, the screen alone shows the end of the turn and the status', async () => {
  const s = await scenario({
    agent: `#!/bin/sh\nshift 2\nexec '${claude}' "$@"\n`,
    script: [bash('touch a'), { text: 'Not yet.\n\nSTATUS: incomplete' }, DONE],
  });
  expect(await s.run(SCREEN_ONLY)).toMatchObject({ verdict: 'PASS', fixRounds: 1, decisions: { allowed: 1 } });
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

// Claude Code has no such prompts, so a plain program asks them.
test('plain [y/N] prompts are answered by the same policy', async () => {
  const s = await scenario({
    agent: `#!/bin/sh
ask() { printf '%s [y/N] ' "$1"; touch .claude_signal; read -r answer; echo "$answer" >> "$HOME/answers"; }
echo 'An example: Execute <ls>? [y/N]'
ask 'Execute <ls>?'; ask 'Execute <ls>?'; ask 'Execute <git push>?'; ask 'Shall I go on?'; ask 'Run \`git status\`?'
`,
    script: [],
  });
  expect(await s.run(SCREEN_ONLY)).toMatchObject({ verdict: 'PASS', decisions: { allowed: 3, denied: 2 } });
  expect(s.sh('cat ~/answers')).toBe('y\ny\nn\nn\ny\n');
});

test('a question and notes end the run, and the answer reaches the same conversation', async () => {
  const blocked = { text: 'Begun.\n\n## Notes\n\n- I used UTC.\n\n**STATUS: blocked** Entries or bytes?' };
  const s = await scenario({ script: [blocked, bash('touch entries'), DONE] });
  const asked = await s.run(SCREEN_ONLY);
  expect(asked).toMatchObject({ reason: 'needs_answer', question: 'Entries or bytes?', notes: ['I used UTC.'] });
  const { stdout } = await s.cli(['resume', asked.runId, '-m', 'Entries', '--json']);
  const notes = ['I used UTC.', 'Done.'];
  expect(JSON.parse(String(stdout))).toMatchObject({ verdict: 'PASS', sessionId: asked.sessionId, notes });
});
