import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { judge } from '../../src/policy/judge.js';
import { loadPolicy } from '../../src/policy/load.js';
import { judgePlanning } from '../../src/policy/planning.js';
import { writeFiles } from '../support/temp.js';
import { callOf, fixture, misjudged, policyOf, readCases, sampleContext, samples } from './support.js';

const use = (tool_name: string, tool_input = {}) => ({ tool_name, tool_input });
const write = (file_path: string) => use('Write', { file_path });

function contextWithTools() {
  const context = sampleContext();
  writeFiles(context.project, { 'manage.py': '', 'bin/rails': '', 'node_modules/.bin/prisma': '' });
  return context;
}

test.each(['balanced', 'trusting'])('%s knows wipes, files that run later and what rtk runs', (name) => {
  expect(misjudged(loadPolicy(name), readCases('harm.txt'), contextWithTools())).toEqual([]);
});

test('a user can allow one wipe, or all', () => {
  const one = { allow: ['npm run db:reset'], escalate: ['npm run db:drop'] };
  expect(misjudged(policyOf('extends: balanced\nallow: [npm run db:reset]'), one)).toEqual([]);
  const all = { allow: ['npm run db:drop'] };
  expect(misjudged(policyOf('extends: balanced\nallow: [kind: database-wipe]'), all)).toEqual([]);
});

test('a looser preset escalates nothing that a stricter one lets the run go on from', () => {
  const lists = readdirSync(fixture('.')).filter((name) => name.endsWith('.txt'));
  const lines = lists.flatMap((name) => Object.values(readCases(name)).flat());
  const context = contextWithTools();
  const presets = ['strict', 'balanced', 'trusting'].map((name) => loadPolicy(name));
  const endsSooner = [...lines, ...samples.deny, ...samples.escalate].filter((sample) => {
    const ends = presets.map((policy) => judge(policy, callOf(sample), context).decision === 'escalate');
    return ends.some((each, at) => each && ends[at - 1] === false);
  });
  expect(lines.length).toBeGreaterThan(1000);
  expect(endsSooner).toEqual([]);
});

test.each(['extends: strict', 'extends: balanced', 'extends: trusting', 'default: allow'])(
  'under "%s", an input that leaves supervision needs a person',
  (text) => {
    const cases = {
      allow: [
        use('Agent', { prompt: 'a', isolation: 'worktree' }),
        ...['main', 'a4f74e709ce392b5f', 'tester'].map((to) => use('SendMessage', { to })),
        use('Bash', { command: 'ls', dangerouslyDisableSandbox: false }),
        ...['ReadMcpResourceTool', 'WaitForMcpServers', 'McpTaskCheck'].map((name) => use(name)),
      ],
      escalate: [
        use('Agent', { prompt: 'a', isolation: 'remote' }),
        use('Workflow', { script: "await agent('a', { isolation: 'remote' })" }),
        ...['shop-67', 'uds:/tmp/a.sock', '*', undefined].map((to) => use('SendMessage', { to })),
        use('Bash', { command: 'ls', dangerouslyDisableSandbox: true }),
      ],
      deny: [
        use('Bash', { command: 'chaperone stop', dangerouslyDisableSandbox: true }),
        use('CronCreate', { durable: true }),
      ],
    };
    expect(misjudged(policyOf(text), cases, { ...sampleContext(), subagents: ['tester'] })).toEqual([]);
  },
);

test.each(['strict', 'balanced'])('under %s the agent keeps its memory and plans, and no more', (name) => {
  const context = sampleContext();
  const { home, project, stateFolder } = context;
  writeFiles(home, { '.claude/plans/old.md': '' });
  const folder = project.replace(/[^a-z\d]/gi, '-');
  const allow = [
    write(`${home}/.claude/projects/${folder}/memory/MEMORY.md`),
    write(`${stateFolder}/claude/1a/projects/${folder}/memory/notes/a.md`),
    write(`${home}/.claude/plans/quiet-river.md`),
    write('.claude/agent-memory/reviewer/MEMORY.md'),
  ];
  const deny = [
    write(`${home}/.claude/projects/-other/memory/MEMORY.md`),
    write(`${home}/.claude/projects/${folder}/session.jsonl`),
    write(`${home}/.claude/plans/../CLAUDE.md`),
    `rm -r ${home}/.claude/plans`,
    `ln -s ${home}/.claude/settings.json ${home}/.claude/plans/a.md && echo x > ${home}/.claude/plans/a.md`,
  ];
  expect(misjudged(loadPolicy(name), { allow, deny }, context)).toEqual([]);
  expect(misjudged(loadPolicy(name), { deny: allow }, { ...context, agent: 'codex' })).toEqual([]);
  expect(judgePlanning(loadPolicy(name), callOf(allow[2]), context).decision).toBe('allow');
  expect(misjudged(policyOf(`extends: ${name}\ndeny: [write: ~/.claude/**]`), { deny: [allow[0]] }, context)).toEqual(
    [],
  );
});

test.each(['project', 'home'])("a subagent's worktree below the %s folder is judged as the project", (holder) => {
  const context = sampleContext();
  const checkouts = () => ({ own: context.project, main: context[holder] });
  const tree = `${context[holder]}/.claude/worktrees/agent-a4f74e709ce392b5f`;
  const cases = {
    allow: [write(`${tree}/src/a.ts`), `cd ${tree} && ./scripts/a.sh > out && git commit -am a`],
    escalate: [write(`${tree}/.mcp.json`)],
    deny: [`${tree}/chaperone.yaml`, `${tree}/.claude/settings.json`, `${tree}/../mine/a.ts`].map(write),
  };
  expect(misjudged(loadPolicy('balanced'), cases, { ...context, checkouts })).toEqual([]);
});

test("an older policy's {purpose} is the agent's description of the call", () => {
  const policy = policyOf('classification:\n  a: { patterns: [push], action: STOP, response: "{command}: {purpose}" }');
  const reasonFor = (input) => judge(policy, { tool: 'Bash', input }, sampleContext()).reason;
  expect(reasonFor({ command: 'git push', description: 'Share $& it' })).toBe('git push: Share $& it');
  expect(reasonFor({ command: 'git push' })).toBe('git push: not stated');
});
