import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judge } from '../../src/policy/judge.js';
import { lintPolicy } from '../../src/policy/lint.js';
import { loadPolicy } from '../../src/policy/load.js';
import { judgePlanning } from '../../src/policy/planning.js';
import { callOf, misjudged, policyOf, sampleContext } from './support.js';

const use = (tool_name: string, tool_input = {}) => ({ tool_name, tool_input });
const write = (file_path: string) => use('Write', { file_path });

test.each([
  ['escalate: [kubectl]\nallow: [kubectl get]', { allow: ['kubectl -n a get pods'], escalate: ['kubectl delete get'] }],
  ['deny: [git push]\nallow: [git]', { allow: ['git stash push'], deny: ['git push', 'ls', './git log'] }],
  ['deny: [git push -f]\nallow: [git push origin]', { allow: ['git push origin'], deny: ['git push origin --force'] }],
  ['deny: [tool ship]\ndefault: allow', { allow: ['tool list ship'], deny: ['tool --env prod ship', '$X'] }],
  ['allow: [tool ship --env dev]', { allow: ['tool ship a --env=dev'], deny: ['tool ship --env prod'] }],
  ['allow: [ln, cat, {read: "**", write: "**"}]', { deny: ['cat a; ln -s /etc/hosts a; cat a'] }],
  ['allow: [ls]', { allow: ['timeout 5 ls'], deny: ['sudo ls', 'ls > x'] }],
  ['extends: balanced\nallow: [git push]', { allow: ['git push'], deny: ['sudo git push'] }],
  ['extends: balanced\ndeny: [git]', { deny: ['git status'] }],
  ['extends: balanced\nallow: [npm run deploy:dev]', { allow: ['npm run deploy:dev'], escalate: ['npm run deploy'] }],
  ['extends: balanced\nallow: [bash scripts/deploy.sh dev]', { allow: ['bash scripts/deploy.sh dev'] }],
  ['extends: balanced\nallow: [npx cowsay, uv run tool]', { allow: ['npx cowsay', 'uv run tool'], deny: ['uv run x'] }],
  ['extends: balanced\nallow: [{read: .env}]', { allow: ['cat .env'], deny: ['cat src/.env', 'rm .env'] }],
  ['extends: balanced\nallow: [{write: ~/.cache/**}]', { allow: ['touch ~/.cache/a'], deny: ['touch ~/a'] }],
  [
    'extends: balanced\nescalate: [{write: docs/**}]',
    { escalate: ['rm -r docs', write('docs/a')], allow: ['touch a'] },
  ],
  ['extends: trusting\nescalate: [{kind: inline-code}]', { escalate: ['node -e 1'], allow: ['node a.js'] }],
  ['extends: balanced\nallow: [{kind: temp-program}]', { allow: ['make -f /tmp/a.mk'], deny: ['/opt/a'] }],
  ['extends: trusting\ndeny: [{tool: Bash}]', { deny: ['ls'], allow: [write('a')] }],
  [
    'extends: balanced\nallow: [{fetch: "*.python.org"}, {tool: mcp__a__get_*}]',
    {
      allow: [use('WebFetch', { url: 'https://docs.python.org/3' }), use('mcp__a__get_x'), 'curl https://a.python.org'],
      deny: [use('WebFetch', { url: 'https://docs.python.org.example.com' }), use('mcp__a__set_x')],
    },
  ],
  [
    'default: allow\nallow: [{write: "**"}, chaperone]',
    {
      deny: [write('.claude/x'), write('CHAPERONE.yaml'), 'chaperone stop', 'echo "', use('Bash')],
      allow: ['chaperone list', 'chaperone diff', use('mcp__chaperone__get_diff')],
    },
  ],
  [
    'default: allow\nallow: [chaperone]',
    {
      deny: [
        ...['reply 3 diff', 'drop diff', 'update', 'merge', 'pr', '-C diff pr'].map(
          (rest) => `chaperone backlog ${rest}`,
        ),
        'chaperone pr',
        'chaperone -C backlog pr diff',
        'chaperone -C $DIR backlog diff',
      ],
      allow: ['chaperone backlog diff', 'chaperone -C web backlog diff 3 --stat'],
    },
  ],
])('%j', (text, cases) => {
  expect(misjudged(policyOf(text), cases)).toEqual([]);
});

test('a worktree is open, though the state folder around it is closed', () => {
  const { home, stateFolder } = sampleContext();
  const context = { home, stateFolder, project: join(stateFolder, 'worktrees/a'), protect: ['golden', '**/*.snap'] };
  const cases = {
    allow: ['touch a', 'cat a'],
    deny: ['touch ../b/a', 'cat ../../runs/x', 'touch golden/a', 'touch src/a.snap', 'touch .git'],
  };
  expect(misjudged(loadPolicy('trusting'), cases, context)).toEqual([]);
});

test.each(['extends: balanced', 'default: allow'])('under "%s", the agent has its outputs and no tokens', (text) => {
  const context = sampleContext();
  const { home, stateFolder: state } = context;
  const read = (file_path: string) => use('Read', { file_path });
  const cases = {
    allow: [
      read(`${home}/.claude/projects/p/s/tool-results/a.txt`),
      read(`${state}/claude/1a/projects/p/s/tool-results/a.txt`),
      `grep -r x ${state}/claude/1a/projects`,
      'tail /tmp/claude-1000/p/s/tasks/a.output',
      write('/tmp/claude-1000/p/s/scratchpad/a.py'),
    ],
    deny: [
      read(`${state}/runs/1/agent/settings.json`),
      read(`${state}/claude/1a/projects/../../../runs/1/journal.jsonl`),
      read(`${state}/claude/1a/.credentials.json`),
      read(`${home}/.claude/.credentials.json`),
      write(`${state}/claude/1a/projects/a`),
      `grep -r x ${state}/claude/1a`,
      use('Grep', { pattern: 'x', path: join(state, '..') }),
    ],
  };
  expect(misjudged(policyOf(text), cases, context)).toEqual([]);
});

test.each([
  ['git restore src/a.ts', 'edit them back'],
  ['git checkout -- src/a.ts', 'edit them back'],
  ['python /tmp/a.py', 'in the project'],
  ['grep -rl a . | xargs sed -i s/a/b/', '-exec sed'],
  ['PATH=bin make', 'without setting PATH'],
  ['~/go/bin/staticcheck', 'bare name'],
])('the denial of %s names the way round', (line, advice) => {
  expect(judge(loadPolicy('balanced'), callOf(line), sampleContext()).reason).toContain(advice);
});

test("a call starts in the hook's folder", () => {
  const decision = judge(loadPolicy('balanced'), { ...callOf('touch a'), cwd: '/etc' }, sampleContext());
  expect(decision).toMatchObject({ decision: 'deny', part: expect.stringMatching(/^write .*\/etc\/a$/) });
});

test('a decision says whether files change', () => {
  const context = sampleContext();
  const writes = (line: string) => judge(loadPolicy('balanced'), callOf(line), context).writes;
  const changing = ['ls > a', 'sed -i s/a/b/ a', 'git stash', 'git apply a', 'npm ci', 'cargo fmt', 'prettier -w .'];
  const looking = ['ls 2>/dev/null', 'npm test', 'git stash list', 'cargo fmt --check', 'prettier --check .'];
  expect([...changing, ...looking].filter(writes)).toEqual(changing);
});

test.each(['strict', 'balanced'])('while planning under %s, only the plan is written', (name) => {
  const context = sampleContext();
  const isAllowed = (sample) => judgePlanning(loadPolicy(name), callOf(sample), context).decision === 'allow';
  const allowed = [write('acceptance/plan.md'), 'mkdir -p acceptance && echo a > acceptance/plan.md', 'git log'];
  const refused = [write('src/a.ts'), 'git commit -m a', 'npm install', 'cat .env', 'rm -r acceptance'];
  expect([...allowed, ...refused].filter(isAllowed)).toEqual(allowed);
});

test('lint names the rules that can never win', () => {
  const policy = policyOf('extends: balanced\nallow: [a b, c, c, d, {write: chaperone.yaml}]\ndeny: [a b, d e]');
  expect(lintPolicy(policy).map(({ rule }) => rule.replace(/ \(.*/, ''))).toEqual([
    'allow: a b',
    'allow: c',
    'allow: write chaperone.yaml',
  ]);
});

test('a regex that would never finish on a long line denies it', () => {
  const policy = policyOf('classification:\n  slow: { patterns: ["(?=a)(a+)+b"], action: STOP }');
  const decision = judge(policy, callOf(`echo ${'a'.repeat(3000)}`), sampleContext());
  expect(decision).toMatchObject({ decision: 'deny', reason: expect.stringContaining('limit of 500 ms') });
});
