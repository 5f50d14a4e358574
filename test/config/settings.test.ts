import { join } from 'node:path';
import { expect, test } from 'vitest';
import { defaultSettings } from '../../src/config/defaults.js';
import { settingsJsonSchema } from '../../src/config/schema.js';
import { applyOverrides, loadSettings, type SettingsRequest } from '../../src/config/settings.js';

const USER = '/home/u/.config/chaperone/config.yaml';
const PROJECT = '/p/chaperone.yaml';

function load(files: Record<string, string>, request: Partial<SettingsRequest> = {}) {
  const read = (path: string) => (files[path] === undefined ? undefined : Buffer.from(files[path]));
  return loadSettings({ project: '/p', env: { HOME: '/home/u', LIMIT: '2h' }, read, ...request });
}

test('with no file, or comments alone, the defaults apply', () => {
  expect(load({})).toEqual({ settings: defaultSettings(), notify: [], sources: [] });
  expect(load({ [PROJECT]: '# timeout: 1h\n' }).settings).toEqual(defaultSettings());
});

test('flags beat the project, which beats the user; sections merge by key and protection adds up', () => {
  const { settings, sources } = load(
    {
      [USER]: 'model: a\nrestarts: 9\ntimeout: 1h\nprotect: u\nguardian: {loopWarn: 4}\nwatchdog: {stages: {plan: 1m}}',
      [PROJECT]:
        'model: b\nrestarts: 0\nprotect: [p]\nguardian: {backoff: 1s}\nwatchdog:\n  stages:\n    verify: ${LIMIT}',
    },
    {
      overrides: {
        model: 'c',
        restarts: undefined,
        protect: ['f'],
        stallTimeout: 1500,
        guardian: { loopWarn: undefined },
      },
    },
  );
  expect(settings).toEqual({
    ...defaultSettings(),
    model: 'c',
    restarts: 0,
    timeout: 3_600_000,
    stallTimeout: 1500,
    protect: ['u', 'p', 'f'],
    guardian: { ...defaultSettings().guardian, loopWarn: 4, backoff: 1000 },
    watchdog: { stages: { plan: 60_000, implement: 2_700_000, verify: 7_200_000 } },
  });
  expect(sources.map(({ path }) => path)).toEqual([USER, PROJECT]);
});

test.each([
  ['verify: npm test', { verify: ['npm test'] }],
  ['verify: false', { verify: [] }],
  ['verify: []', { verify: [] }],
  ['fallbackModel: a, b', { fallbackModel: ['a', 'b'] }],
  ['claudeArg: [--max-turns, 5]', { claudeArg: ['--max-turns', '5'] }],
  ['Policy: Balanced\nONESCALATE: Wait', { policy: 'balanced', onEscalate: 'wait' }],
  ['timeout: 3650d', { timeout: 315_360_000_000 }],
  ['claude: claude-next', { claude: 'claude-next' }],
])('reads %j', (text, expected) => expect(load({ [PROJECT]: text }).settings).toMatchObject(expected));

test('paths start at the folder of the file that names them', () => {
  const files = {
    '/p/ci/c.yaml': 'policy: p.yaml\nclaude: ~/bin/claude\nnotify: {command: [./tell, a/b]}',
    [PROJECT]: '[',
  };
  const { settings, notify } = load(files, { config: 'ci/c.yaml', overrides: { artifacts: 'out' } });
  expect(settings).toMatchObject({
    policy: '/p/ci/p.yaml',
    claude: '/home/u/bin/claude',
    artifacts: join('/p', 'out'),
  });
  expect(notify).toEqual([{ command: ['/p/ci/tell', 'a/b'] }]);
});

test('destinations stay unexpanded and out of the settings, and the nearest list wins', () => {
  const user = 'notify:\n  - Slack: ${LIMIT}\n    On: [FAIL, Verdict]';
  expect(load({ [USER]: user })).toMatchObject({ notify: [{ slack: '${LIMIT}', on: ['fail', 'verdict'] }] });
  expect(load({ [USER]: user }).settings).toEqual(defaultSettings());
  expect(load({ [USER]: user, [PROJECT]: 'notify: []' }).notify).toEqual([]);
});

test.each([
  [' \n', '1: the file is empty'],
  ['fix-rounds: 1', '1: unknown key "fix-rounds"; did you mean "fixRounds"?'],
  ['verify:\n  - a\n  - " "', '3: verify[1]: must not be empty'],
  ['verify: ""', '1: verify: must not be empty'],
  ['verify: true', '1: verify: expected text, a list or false, got true'],
  ['timeout: 40', '1: timeout: expected a duration such as 90s, 5m or 1h30m, got 40'],
  ['timeout: 0s', '1: timeout: expected a duration'],
  ['timeout: 99999999d', '1: timeout: expected at most 36500d'],
  ['fixRounds: 1.5', '1: fixRounds: expected a whole number, got 1.5'],
  ['maxCost: 0', '1: maxCost: expected more than 0, got 0'],
  ['guardian:\n  cpuPercent: 101', '2: guardian.cpuPercent: expected at most 100, got 101'],
  ['watchdog:\n  stages:\n    plan: ${NONE}', '3: watchdog.stages.plan: the variable NONE is not set'],
  ['notify:\n  - slack: hooks', '2: notify[0].slack: expected an http or https URL'],
  ['notify:\n  - on: fail', '2: notify[0]: expected exactly one of webhook, slack, telegram, command'],
  ['notify:\n  - telegram: {token: t}', '2: notify[0].telegram.chatId: missing'],
  ['notify:\n  - command: say hi', '2: notify[0].command: expected a list, got "say hi"'],
  ['notify:\n  - command: [x]\n    on: [failed]', '3: notify[0].on[0]: expected pass, fail,'],
])('refuses %j', (text, message) => expect(() => load({ [PROJECT]: text })).toThrow(`${PROJECT}:${message}`));

test.each([
  [{ fixRounds: -1 }, '--fix-rounds: expected at least 0, got -1'],
  [{ maxCost: Number.NaN }, '--max-cost: expected a number, got NaN'],
  [{ stallTimeout: 'soon' }, '--stall-timeout: expected a duration'],
  [{ timeout: Number.POSITIVE_INFINITY }, '--timeout: expected a duration'],
  [{ verify: [''] }, '--verify: must not be empty'],
  [{ guardian: { loopLimit: 1 } }, 'guardian.loopLimit: expected at least 2'],
])('names the flag in %j', (overrides, message) => expect(() => load({}, { overrides })).toThrow(message));

test('a file that is asked for must exist', () => {
  expect(() => load({}, { config: 'none.yaml' })).toThrow('--config: no such file: /p/none.yaml');
});

test('applyOverrides changes only what is given', () => {
  const stored = { ...defaultSettings(), model: 'a', verify: ['x'] };
  const resumed = applyOverrides(stored, { timeout: '1m', policy: 'p.yaml' }, '/p');
  expect(resumed).toEqual({ ...stored, timeout: 60_000, policy: '/p/p.yaml' });
});

test('the JSON Schema describes every key', () => {
  const { properties, additionalProperties } = JSON.parse(JSON.stringify(settingsJsonSchema()));
  expect(additionalProperties).toBe(false);
  expect(Object.keys(properties)).toEqual(expect.arrayContaining(Object.keys(defaultSettings())));
  for (const property of Object.values(properties)) expect(property).toHaveProperty('description');
  expect(properties.watchdog.properties.stages.properties.plan.type).toBe('string');
});
