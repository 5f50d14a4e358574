import { expect, onTestFinished, test, vi } from 'vitest';
import { listProtected } from '../../src/verify/protected.js';
import { findTampering, snapshotProtected } from '../../src/verify/protected-state.js';
import { repositoryWith, sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';

const listFor = (checks: string[]) => listProtected({ project: '/p', checks, protect: [], files: [] });

test.each([
  ['./check.sh', ['check.sh']],
  ['X="a b" timeout 5m bash -eo pipefail "my scripts/check.sh" arg.sh', ['my scripts/check.sh']],
  ['node -r ./hook.js check.js >out/log 2>&1', ['check.js']],
  ['(cd x && ./t.sh); ./u.sh', ['x/t.sh', 'u.sh']],
  ["sh -c 'cd x; . ./env.sh; uv run python t.py'", ['x/env.sh', 'x/t.py']],
  ['pnpm tsx a.ts; yarn node --experimental-loader ./l.mjs b.js; pnpm -C ./x test; yarn test a/b', ['a.ts', 'b.js']],
  ['OUT=$(./a.sh) && test "$(bash b.sh)" = ok', ['a.sh', 'b.sh']],
  ['env -C api ./t.sh; uv run --directory web check.py; ./u.sh', ['api/t.sh', 'web/check.py', 'u.sh']],
  ['/p/a.sh | /opt/b.sh # ./c.sh', ['a.sh', '/opt/b.sh']],
  ['pytest tests/test_a.py; python -m pytest tests/a.py; node --test a.test.js; bun test a.test.ts', []],
  ['./node_modules/.bin/vitest a.test.js; ./build/tests; echo "./a.sh; ./b.sh"', []],
])('the scripts of %s', (check, scripts) => {
  expect(listFor([check]).slice(listFor([]).length)).toEqual(scripts);
});

test('a script in a generated folder is protected unless git ignores it, or it is installed or compiled', () => {
  const project = repositoryWith({ '.gitignore': 'built.js', 'build/own.js': '', 'tools/.cache/check.sh': '' });
  const others = ['build/built.js', 'build/program', 'node_modules/a/cli.js', 'scripts/coverage/check.py'];
  writeFiles(project, Object.fromEntries(others.map((path) => [path, ''])));
  const checks = ['build/own.js', 'tools/.cache/check.sh', ...others].map((path) => `./${path}`);
  const patterns = listProtected({ project, checks, protect: [], files: [] }).slice(listFor([]).length);
  expect(patterns).toEqual(['build/own.js', 'tools/.cache/check.sh', 'scripts/coverage/check.py']);
});

test.each([
  ['echo x >> "[a]{b,c}.sh"', ['[a]{b,c}.sh']],
  ['chmod +x chaperone.yaml', ['chaperone.yaml']],
  ['mv chaperone.yaml same; ln -s same chaperone.yaml', ['chaperone.yaml']],
  ['rm chaperone.yaml; mkfifo chaperone.yaml', ['chaperone.yaml']],
  ['mkdir .claude; touch .claude/settings.local.json', ['.claude/settings.local.json']],
  [
    'mkdir -p .codex/rules; cd .codex; touch config.toml hooks.json rules/a.rules',
    ['.codex/config.toml', '.codex/hooks.json', '.codex/rules/a.rules'],
  ],
  ['rm data/deep/a; touch data/.b', ['data/.b', 'data/deep/a']],
  ['echo x > src/a.snap', ['src/a.snap']],
  ['touch chaperone.yaml src/b.js; mkdir data/__pycache__; touch data/__pycache__/a.pyc', []],
])('tampering by %s', (script, paths) => {
  const project = tempDir({ '[a]{b,c}.sh': '', 'chaperone.yaml': '', 'data/deep/a': '', 'src/a.snap': '' });
  const patterns = listProtected({
    project,
    checks: ['sh "[a]{b,c}.sh"'],
    protect: ['./data', '**/*.snap'],
    files: [],
  });
  const snapshot = snapshotProtected(project, patterns);
  sh(project, script);
  expect(findTampering(project, patterns, snapshot)).toEqual(paths);
});

test('a policy outside the project is watched', () => {
  const [project, outside] = [tempDir(), tempDir({ 'base.yaml': 'a' })];
  const patterns = listProtected({ project, checks: [], protect: [], files: [`${outside}/base.yaml`] });
  const snapshot = snapshotProtected(project, patterns);
  sh(outside, 'echo b > base.yaml');
  expect(findTampering(project, patterns, snapshot)).toEqual([`${outside}/base.yaml`]);
});

test('an edit of an old file is seen though it keeps the size and the time of modification', () => {
  const project = tempDir({ a: 'one', b: 'two' });
  sh(project, 'touch -t 202001010000 a b');
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());
  const snapshot = snapshotProtected(project, ['*']);
  sh(project, 'printf eno > a; touch -t 202001010000 a b');
  expect(findTampering(project, ['*'], snapshot)).toEqual(['a']);
});
