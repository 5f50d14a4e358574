import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { conductOf, REVIEWER, restrictToReading } from '../../src/policy/conduct.js';
import { judge } from '../../src/policy/judge.js';
import { judgeListWriter } from '../../src/policy/list-writer.js';
import { loadPolicy } from '../../src/policy/load.js';
import { judgePlanning } from '../../src/policy/planning.js';
import { PROFILES, profileOf, readCall } from '../../src/profiles/profiles.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { policyOf, sampleContext } from './support.js';

const [strict, balanced, trusting] = ['strict', 'balanced', 'trusting'].map((name) => loadPolicy(name));
const patch = (paths) => ({ tool: 'apply_patch', input: { add: [], update: [], delete: [], ...paths } });
const shell = (command) => ({ tool: 'Bash', input: { command } });
const named = (tool) => ({ tool, input: {} });

test('no two agents have a tool of the same name', () => {
  const names = ['Bash', ...PROFILES.flatMap(({ tools }) => [...tools.keys()])];
  expect(names).toEqual([...new Set(names)]);
});

describe('a patch', () => {
  test.each(['add', 'update', 'delete'])('has each path that it would %s judged', (verb) => {
    const context = sampleContext();
    const decide = (path) => {
      const paths = { add: [join(context.project, 'fine.ts')] };
      return judge(balanced, patch({ ...paths, [verb]: ['src/a.ts', path] }), context).decision;
    };
    expect(decide(join(context.project, 'src/b.ts'))).toBe('allow');
    expect(decide('.github/workflows/ci.yml')).toBe('escalate');
    for (const path of ['.env', 'chaperone.yaml', '.git/config', '/etc/hosts', 'src/../../home/.bashrc']) {
      expect(decide(path), path).toBe('deny');
    }
  });

  test.each([
    {},
    { add: [], update: [], delete: [] },
    { command: '*** Begin Patch\n*** Delete File: .env\n*** End Patch' },
    { add: ['a.ts'] },
    { add: 'a.ts', update: [], delete: [] },
    { add: ['a.ts', 7], update: [], delete: [] },
    { add: ['a.ts'], update: [], delete: [''] },
  ])('is denied under any policy with the input %j', (input) => {
    const policy = policyOf('default: allow\nallow:\n  - tool: "*"');
    const decision = judge(policy, { tool: 'apply_patch', input }, sampleContext());
    expect(decision).toMatchObject({ decision: 'deny', rule: 'built in: unreadable call' });
  });

  test("may no more delete the user's data than rm may", () => {
    const project = tempDir({ 'data.db': 'rows' });
    const userData = { dataWithoutCopy: () => [join(project, 'data.db')], stashes: () => [] };
    const context = { project, home: tempDir(), userData };
    const decision = judge(trusting, patch({ delete: [join(project, 'data.db')] }), context);
    expect(decision).toMatchObject({ decision: 'deny', rule: 'built in: user-data' });
    expect(decision).toEqual(judge(trusting, shell('rm data.db'), context));
  });

  test('cannot move a file that may not be read to where it may', () => {
    const policy = policyOf('extends: balanced\ndeny:\n  - read: private/**');
    const decide = (paths) => judge(policy, patch(paths), sampleContext()).decision;
    expect(decide({ delete: ['private/a.txt'] })).toBe('allow');
    expect(decide({ delete: ['private/a.txt'], add: ['a.txt'] })).toBe('deny');
  });

  test('passes the plan stage only if it touches the plan alone', () => {
    const decide = (paths) => judgePlanning(strict, patch(paths), sampleContext()).decision;
    expect(decide({ add: ['acceptance/plan.md'] })).toBe('allow');
    expect(decide({ update: ['acceptance/plan.md'] })).toBe('allow');
    expect(decide({ add: ['acceptance/plan.md'], update: ['src/a.ts'] })).toBe('deny');
    expect(decide({ add: ['acceptance/plan.md'], delete: ['src/a.ts'] })).toBe('deny');
  });

  test('is refused to the reviewer and to backlog plan, which may read', () => {
    const context = sampleContext();
    const review = (call) => restrictToReading(judge(trusting, call, context), conductOf(call, context), REVIEWER);
    const calls = [shell('rg x src'), { tool: 'view_image', input: { path: 'a.png' } }, patch({ add: ['a.ts'] })];
    expect(calls.map((call) => review(call).decision)).toEqual(['allow', 'allow', 'deny']);
    expect(calls.map((call) => judgeListWriter(trusting, call, context).decision)).toEqual(['allow', 'allow', 'deny']);
  });
});

describe('a rule on a tool', () => {
  const calls = {
    add: patch({ add: ['a.ts'] }),
    update: patch({ update: ['a.ts'] }),
    delete: patch({ delete: ['a.ts'] }),
    both: patch({ add: ['a.ts'], update: ['b.ts'] }),
    image: { tool: 'view_image', input: { path: 'a.png' } },
    spawn: named('spawn_agent'),
  };
  const allowedBy = (text) => {
    const [policy, context] = [policyOf(text), sampleContext()];
    return Object.keys(calls).filter((key) => judge(policy, calls[key], context).decision === 'allow');
  };

  test.each([
    ['Write', ['update', 'delete', 'image', 'spawn']],
    ['Edit', ['add', 'image', 'spawn']],
    ['Read', ['add', 'update', 'delete', 'both', 'spawn']],
    ['Agent', ['add', 'update', 'delete', 'both', 'image']],
    ['apply_patch', ['image', 'spawn']],
    ['spawn_agent', ['add', 'update', 'delete', 'both', 'image']],
  ])('that denies %s leaves %j', (tool, allowed) => {
    expect(allowedBy(`extends: balanced\ndeny:\n  - tool: ${tool}`)).toEqual(allowed);
  });

  test('that allows covers no more than its own action', () => {
    expect(allowedBy('default: deny\nallow:\n  - tool: [Write, Agent]')).toEqual(['add', 'spawn']);
    expect(allowedBy('extends: balanced\ndeny:\n  - tool: "*"\nallow:\n  - tool: Write')).toEqual(['add']);
  });

  test('that refuses wins over one that allows the other name', () => {
    expect(allowedBy('default: deny\nallow:\n  - tool: spawn_agent\ndeny:\n  - tool: Agent')).toEqual([]);
    expect(allowedBy('default: deny\nallow:\n  - tool: Agent\ndeny:\n  - tool: spawn_agent')).toEqual([]);
  });
});

test("every preset allows Codex's harmless tools, and none that is unknown but trusting", () => {
  const harmless = [...profileOf('codex').tools.keys()].filter((tool) => !['apply_patch', 'view_image'].includes(tool));
  const context = sampleContext();
  const refusedBy = (policy) =>
    [...harmless, 'new_tool'].filter((tool) => judge(policy, named(tool), context).decision !== 'allow');
  expect(harmless).toHaveLength(20);
  expect([strict, balanced, loadPolicy('command_policy'), trusting].map(refusedBy)).toEqual([
    ['new_tool'],
    ['new_tool'],
    ['new_tool'],
    [],
  ]);
  expect(readCall(named('spawn_agent')).actions).toEqual([{ type: 'subagent', inBackground: true }]);
});

describe("Codex's files, under a policy that allows all", () => {
  const decide = (line, context) => judge(policyOf('default: allow'), shell(line), context).rule;
  const withHome = (where) => {
    const context = sampleContext();
    const folder = join(context.project, where);
    writeFiles(folder, { 'auth.json': '{}' });
    return { ...context, movedFolders: { CODEX_HOME: folder } };
  };

  test.each(['.codex/config.toml', '.codex/rules/a.rules', '~/.codex/hooks.json', '../moved/config.toml'])(
    '%s cannot be written',
    (path) => expect(decide(`echo > ${path}`, withHome('../moved'))).toBe('built in: protected files'),
  );

  test.each(['cat ~/.codex/auth.json', 'cat ../moved/auth.json', 'grep -r key ../moved'])('%s is refused', (line) =>
    expect(decide(line, withHome('../moved'))).toBe("built in: Codex's credentials"),
  );

  test('a CODEX_HOME in the project is guarded too, and one above it leaves the project open', () => {
    expect(decide('cat .home/auth.json', withHome('.home'))).toBe("built in: Codex's credentials");
    expect(decide('echo > .home/config.toml', withHome('.home'))).toBe('built in: protected files');
    expect(decide('grep -r key . > auth.json', withHome('.home'))).toBe('default: allow');
    expect(decide('echo > src/a.ts', withHome('..'))).toBe('default: allow');
    expect(decide('echo > ../config.toml', withHome('..'))).toBe('built in: protected files');
  });

  test.each(['AGENTS.md', '.agents/skills/a/SKILL.md'])('%s can be written, as CLAUDE.md can', (path) =>
    expect(decide(`echo > ${path}`, sampleContext())).toBe('default: allow'),
  );
});
