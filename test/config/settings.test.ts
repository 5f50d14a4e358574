import { expect, test } from 'vitest';
import { defaultSettings } from '../../src/config/defaults.js';
import { settingsJsonSchema } from '../../src/config/schema.js';
import { loadSettings } from '../../src/config/settings.js';

function load(project?: string, { user = undefined, ...request }: Record<string, unknown> = {}) {
  const files = { '/p/chaperone.yaml': project, '/h/.config/chaperone/config.yaml': user };
  const read = (path) => (files[path] === undefined ? undefined : Buffer.from(files[path]));
  return loadSettings({ project: '/p', env: { HOME: '/h', LIMIT: '1h' }, read, ...request });
}

test.each([undefined, '# nothing yet\n', 'protect:\nguardian:\n'])('%j leaves the defaults', (text) => {
  expect(load(text).settings).toEqual(defaultSettings());
});

test('overrides win over the project, and the project over the user', () => {
  const { settings, sources } = load('restarts: 5\nfixRounds: 5\nguardian: {loopLimit: 9}', {
    user: 'model: m\nrestarts: 1\nguardian: {backoff: 1s}\nwatchdog:\n  stages:\n    plan: ${LIMIT}',
    overrides: { fixRounds: 0, restarts: undefined, timeout: 1500, stallTimeout: '365d' },
  });
  expect(settings).toMatchObject({ model: 'm', restarts: 5, fixRounds: 0, timeout: 1500, stallTimeout: 31_536e6 });
  expect(settings.guardian).toMatchObject({ loopLimit: 9, backoff: 1000, loopWarn: 3 });
  expect(settings.watchdog.stages).toEqual({ plan: 3_600_000, implement: 2_700_000, verify: 1_200_000 });
  expect(sources).toHaveLength(2);
});

test.each([
  ['verify: npm test', { verify: ['npm test'] }],
  ['verify: false', { verify: [] }],
  ['verify: []', { verify: [] }],
  ['fallbackModel: a, b', { fallbackModel: ['a', 'b'] }],
  ['claudeArg: [--max-turns, 5]', { claudeArg: ['--max-turns', '5'] }],
  ['Policy: STRICT\nclaude: claude', { policy: 'strict', claude: 'claude' }],
  ['policy: p.yaml\nclaude: ~/c\nartifacts: ../o', { policy: '/p/p.yaml', claude: '/h/c', artifacts: '/o' }],
])('reads %j', (text, expected) => {
  expect(load(text).settings).toMatchObject(expected);
});

test("a path in the user's file starts from that file", () => {
  expect(load(undefined, { user: 'policy: p.yaml' }).settings.policy).toBe('/h/.config/chaperone/p.yaml');
});

test('notify stays unexpanded and out of the settings', () => {
  const { notify, settings } = load('notify:\n  - Slack: ${LIMIT}\n    on: [Verdict, APPROVAL]');
  expect(notify).toEqual([{ slack: '${LIMIT}', on: ['pass', 'fail', 'escalate', 'timeout', 'approval'] }]);
  expect(settings).toEqual(defaultSettings());
});

test.each([
  ['', 'chaperone.yaml:1: the file is empty'],
  ['fix-rounds: 1', 'did you mean "fixRounds"?'],
  ['timeout: 40', 'timeout: expected a duration such as 90s, 5m or 1h30m, got 40'],
  ['timeout: 99999d', 'expected at most 3650d'],
  ['verify:\n  - a\n  - " "', ':3: verify[1]: must not be blank'],
  ['restarts: -1', 'expected at least 0, got -1'],
  ['watchdog:\n  stages:\n    plan: ${UNSET}', 'got "${UNSET}"'],
  ['notify:\n  - on: fail', ':2: notify[0]: expected exactly one of'],
  ['notify:\n  - slack: hooks.example/secret', /slack: expected an http\(s\) address or \$\{NAME\}$/],
  ['notify:\n  - https://hooks.example/secret', /expected a mapping, got text$/],
])('rejects %j', (text, message) => {
  expect(() => load(text)).toThrow(message);
});

test('a bad override names its flag, and a named file must exist', () => {
  expect(() => load(undefined, { overrides: { fixRounds: 1.5 } })).toThrow('--fix-rounds: expected a whole number');
  expect(() => load(undefined, { overrides: { verify: [''] } })).toThrow('--verify: must not be blank');
  expect(() => load(undefined, { config: 'ci.yaml' })).toThrow('no such settings file: /p/ci.yaml');
});

test('the JSON Schema describes every key', () => {
  const { properties } = settingsJsonSchema().anyOf[0];
  expect(Object.keys(properties)).toEqual(expect.arrayContaining([...Object.keys(defaultSettings()), 'notify']));
  for (const property of Object.values(properties)) expect(property.description).toMatch(/\w/);
  expect(JSON.stringify(properties.timeout)).toContain('"string"');
});
