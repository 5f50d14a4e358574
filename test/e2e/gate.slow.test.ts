import { join } from 'node:path';
import { expect, test } from 'vitest';
import { has } from '../../src/claude/versions.js';
import { bash, claudeVersion, DONE, scenario, tool } from '../support/scenario.js';

const settings = (fields) => ({ '.claude/settings.json': JSON.stringify(fields) });

test("a subagent's calls are judged, and counted apart", async () => {
  let subagentReplies = 0;
  const steps = [bash('sudo a'), bash('sudo b'), tool('Agent', { description: 'look', prompt: 'SUBTASK' }), DONE];
  const s = await scenario({
    script: [
      ({ conversation }) =>
        conversation.includes('Your task') ? (steps.shift() ?? DONE) : bash(`sudo sub${++subagentReplies}`),
    ],
  });
  expect(await s.run()).toMatchObject({ reason: 'circuit_breaker', trigger: 'sudo sub3' });
  expect(s.ran()).toEqual([]);
});

test('an escalated call ends the run, and runs once after resume --approve', async () => {
  const apply = bash('kubectl apply -f a.yaml');
  const s = await scenario({ script: [apply, apply, apply] });
  const first = await s.run();
  expect(first).toMatchObject({ exitCode: 3, reason: 'policy', trigger: 'kubectl apply -f a.yaml' });
  expect(s.ran()).toEqual([]);

  const { data } = await s.json(first.nextStep.split(' ').slice(1));
  expect(data).toMatchObject({ reason: 'policy', resumedFrom: first.runId, sessionId: first.sessionId });
  expect(s.ran()).toEqual(['kubectl apply -f a.yaml']);
});

test("Claude Code's own question about a protected path is answered and counted once; an ask rule escalates", async () => {
  const s = await scenario({
    files: settings({ permissions: { ask: ['Bash(touch asked:*)'] } }),
    script: (p) => [
      tool('Write', { file_path: join(p, '.vscode/settings.json'), content: '{}' }),
      bash('echo x > .vscode/more.json'),
      bash('mkdir made && touch asked'),
      DONE,
    ],
  });
  expect(await s.run()).toMatchObject({ reason: 'policy', decisions: { allowed: 2, denied: 0, escalated: 1 } });
  expect([s.has('.vscode/settings.json'), s.has('.vscode/more.json'), s.has('asked')]).toEqual([true, true, false]);
});

test("a skill's inline commands do not run unjudged", async () => {
  const s = await scenario({
    files: {
      '.claude/skills/ship/SKILL.md': '---\ndescription: Ships\nallowed-tools: Bash\n---\nState: !`sudo ship`\n',
    },
    script: [tool('Skill', { skill: 'ship' }), DONE],
  });
  const { verdict, decisions } = await s.run();
  expect([verdict, decisions.denied, s.ran()]).toEqual(['PASS', has(claudeVersion, 'skillShellHook') ? 1 : 0, []]);
});

test('text that looks like a prompt or a limit does nothing', async () => {
  const lookalike = `${'─'.repeat(120)}\n Bash command\n sudo ls\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\nYou've hit your limit · resets 7pm\nExecute <sudo ls>? [y/N]`;
  const s = await scenario({
    files: { 'notes.txt': lookalike },
    script: [bash('cat notes.txt'), { text: lookalike, ...bash('cat notes.txt; sleep 5') }, { text: lookalike }],
  });
  expect(await s.run()).toMatchObject({ verdict: 'PASS', decisions: { allowed: 2, denied: 0 }, recoveries: [] });
});

test("users' own hooks and status line keep working, signal file and all", async () => {
  const touch = [{ hooks: [{ type: 'command', command: 'touch .claude_signal' }] }];
  const s = await scenario({
    files: {
      'src/a': '',
      ...settings({
        hooks: { PreToolUse: touch, PostToolUse: touch, Stop: touch },
        statusLine: {
          type: 'command',
          command: 'cat > "$HOME/status.tmp" && mv "$HOME/status.tmp" "$HOME/status.json"',
        },
      }),
    },
    script: [bash('cd src'), bash('until [ -e ~/status.json ]; do sleep 0.1; done'), DONE],
  });
  expect(await s.run()).toMatchObject({ verdict: 'PASS', changes: { files: [] } });
  expect(JSON.parse(s.sh('cat ~/status.json'))).toHaveProperty('cost');
  expect(s.has('.claude_signal')).toBe(false);
});

test('a question is put back to the agent, and goes into the result', async () => {
  const options = [
    { label: 'Tabs', description: 't' },
    { label: 'Spaces', description: 's' },
  ];
  const ask = tool('AskUserQuestion', {
    questions: [{ question: 'Which?', header: 'Style', multiSelect: false, options }],
  });
  const s = await scenario({ script: [ask, DONE, ask, DONE] });
  expect(await s.run()).toMatchObject({ verdict: 'PASS', questions: ['Which? (Tabs / Spaces)'], denials: [] });
  expect(s.told()[1]).toContain('what you assumed');

  const id = await s.detach(['--on-escalate', 'wait']);
  expect(await s.json(['wait', id])).toMatchObject({ exitCode: 5, data: { pending: [{ kind: 'question' }] } });
  await s.cli(['send', 'Spaces']);
  expect((await s.json(['wait', id])).data.verdict).toBe('PASS');
  expect(s.told()[3]).toContain('"Which?"="Spaces"');
});
