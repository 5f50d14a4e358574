import { expect, test } from 'vitest';
import { bash, claude, DONE, scenario } from '../support/scenario.js';

const SCREEN_ONLY = ['--screen-only'];

test('with every hook off, the screen alone shows the end of the turn and the status', async () => {
  const s = await scenario({
    agent: `#!/bin/sh\nshift 2\nexec '${claude}' "$@"\n`,
    script: [bash('touch a'), { text: 'Not yet.\n\nSTATUS: incomplete' }, DONE],
  });
  expect(await s.run(SCREEN_ONLY)).toMatchObject({ verdict: 'PASS', fixRounds: 1, decisions: { allowed: 1 } });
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
