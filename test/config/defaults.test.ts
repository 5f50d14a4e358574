// Every way to start a run has the defaults of the table, and its help and the manual say so.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createBacklog } from '../../src/backlog/create.js';
import { readBacklog } from '../../src/backlog/store.js';
import { addSettingsFlags } from '../../src/cli/run-flags.js';
import { defaultSettings } from '../../src/config/defaults.js';
import { dashed, describeDefault, isSwitch, type Mode, rowsOf } from '../../src/config/setting.js';
import { applyOverrides } from '../../src/config/settings.js';
import { SETTINGS } from '../../src/config/table.js';
import { settleTerms } from '../../src/mcp/terms.js';
import { readTerms } from '../../src/run/inputs/terms.js';
import { bareEnvironment, repository } from '../support/cli.js';
import { repositoryWith } from '../support/repository.js';

const read = (path: string) => readFileSync(join(repository, path), 'utf8');

/** Whether the sandbox works depends on the machine, so it is chosen here. */
const FLAGS = { verify: ['true'], sandbox: false };

function flagsFrom(args: string[], mode?: Mode) {
  const command = new Command().exitOverride();
  const readFlags = addSettingsFlags(command, { mode });
  command.parse(args, { from: 'user' });
  return { flags: readFlags(), options: command.options };
}

const FLAGS_OF_A_RUN = {
  run: async () => ({ ...flagsFrom([]).flags, ...FLAGS }),
  mcp: async (project, env) => settleTerms({ project, flags: FLAGS }, env).request.flags,
  async backlog(project, env) {
    const list = { name: 'TODO.md', bytes: Buffer.from('- [ ] a') };
    return readBacklog(await createBacklog({ project, list, flags: FLAGS }, env)).started.flags;
  },
  async action() {
    const { inputs } = parse(read('action.yml'));
    const defaults = rowsOf(SETTINGS).map(([key]) => [key, parse(inputs[dashed(key)]?.default ?? '') ?? undefined]);
    return { ...Object.fromEntries(defaults), ...FLAGS };
  },
};

async function settingsIn(way: string, files = {}) {
  const [project, env] = [repositoryWith({ 'README.md': '', ...files }), bareEnvironment()];
  return readTerms({ project, flags: await FLAGS_OF_A_RUN[way](project, env) }, env).settings;
}

test.each([
  ['run', {}],
  ['mcp', {}],
  ['action', {}],
  ['backlog', { onEscalate: 'defer' }],
])('%s is strict, and differs from the defaults only by %j', async (way, differences) => {
  expect(await settingsIn(way)).toEqual({ ...defaultSettings(), strict: true, ...FLAGS, ...differences });
});

test.each(['mcp', 'backlog'])('a settings file overrules the defaults of %s', async (way) => {
  const settings = await settingsIn(way, { 'chaperone.yaml': 'strict: false\nonEscalate: stop\n' });
  expect(settings).toEqual({ ...defaultSettings(), ...FLAGS, strict: false });
});

test.each<[Mode, string, string]>([
  ['run', '--on-escalate', '(default: stop)'],
  ['backlog', '--on-escalate', '(default: defer)'],
  ['run', '--strict', '(default: true)'],
  ['run', '--sandbox', '(default: auto'],
  ['run', '--timeout', '(default: 40m)'],
])('the help of %s says that %s has %s', (mode, flag, words) => {
  expect(flagsFrom([], mode).options.find(({ long }) => long === flag).description).toContain(words);
});

test('every flag reaches its setting', () => {
  const samples = { duration: '2s', ports: '2', count: '7', countFrom1: '2', amount: '2' };
  for (const [key, row] of rowsOf(SETTINGS)) {
    const value = isSwitch(row) ? [] : [String(row.choices?.at(-1) ?? samples[row.type] ?? 'a')];
    const flag = `--${row.default === true ? 'no-' : ''}${dashed(key)}`;
    const settings = applyOverrides(defaultSettings(), flagsFrom([flag, ...value]).flags, '/p');
    expect(settings).toEqual({ ...defaultSettings(), [key]: expect.anything() });
    expect(settings[key], key).not.toEqual(defaultSettings()[key]);
  }
});

test.each([[['--verify', 'a', '--no-verify']], [['--no-verify', '--verify', 'a']]])('%j is refused', (args) => {
  expect(() => flagsFrom(args)).toThrow('--verify and --no-verify contradict each other');
});

test('the manual has a row for each setting, with its default', () => {
  const rows = read('docs/settings.md')
    .replaceAll('`', '')
    .split('\n')
    .map((line) => line.split(/ *\| */));
  for (const [key, setting] of rowsOf(SETTINGS)) {
    const row = rows.find(([, keys]) => keys?.split(', ').includes(key));
    expect(row?.[2], key).toContain(describeDefault(setting) ?? '');
  }
});
