// Writes the screens of the Claude Code under test to test/fixtures/screens. See scripts/try-version.sh.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFocus } from '../../src/claude/screen/focus.js';
import { choose, KEYS } from '../../src/claude/screen/keyboard.js';
import { HOUR } from '../../src/core/duration.js';
import { openTerminal } from '../../src/terminal/terminal.js';
import { ENTERPRISE, NO_KEY, onCredits, onVertex, PRO, signIn, usageLimit } from '../support/accounts.js';
import { bash, claude, claudeVersion, DONE, HANG, scenario, tool } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';
import { formatScreen, SCREENS } from './screens.js';

const nothing = () => {};

function start({ project, env }) {
  const terminal = openTerminal({
    ...{
      file: claude,
      args: ['--permission-mode', 'default', '--verbose', 'Do it'],
      cwd: project,
      cols: 120,
      rows: 40,
    },
    env: { ...env, CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: '1' },
    recording: { output: nothing, resize: nothing, close: nothing },
    log: { write: nothing, close: nothing },
  });
  const shows = (pattern: RegExp) => pattern.test(terminal.view().lines.join('\n'));

  /** Saves the screen once it shows the pattern, then chooses the label. */
  return async (name: string, pattern: RegExp, label?: RegExp) => {
    await expect
      .poll(() => shows(pattern) && readFocus(terminal.view()).kind !== 'nothing', { interval: 500 })
      .toBe(true);
    writeFiles(join(SCREENS, claudeVersion), { [`${name}.txt`]: formatScreen(terminal.view()) });
    const menu = readFocus(terminal.view());
    const isOpen = () => JSON.stringify(readFocus(terminal.view()).body) === JSON.stringify(menu.body);
    const answer = () => choose({ terminal, signal: new AbortController().signal }, menu, label).then(() => true);
    if (label) await expect.poll(() => isOpen() && answer(), { interval: 1000 }).toBe(false);
    else if (name === 'busy') terminal.write(KEYS.escape);
  };
}

const servers = (...names) =>
  JSON.stringify({ mcpServers: Object.fromEntries(names.map((name) => [name, { command: 'true' }])) });

test('start-up dialogs', async () => {
  const s = await scenario({ script: [DONE], files: { '.mcp.json': servers('one') } });
  writeFiles(s.home, { '.claude.json': '{"hasCompletedOnboarding": true}' });
  const capture = start(s);
  await capture('trust', /trust this folder/, /^Yes/);
  await capture('mcp-server', /New MCP server/, /^Continue without/);
  await capture('api-key', /use this API key/, /^Yes/);
  await capture('idle', /STATUS: complete/);
});

test('the trust dialog of a worktree', async () => {
  const s = await scenario({ script: [DONE] });
  writeFiles(s.home, { '.claude.json': '{"hasCompletedOnboarding": true}' });
  s.sh('git worktree add -q ../worktree');
  await start({ ...s, project: join(s.root, 'worktree') })('trust-worktree', /I trust this/);
});

test.each([
  ['mcp-servers', { '.mcp.json': servers('one', 'two') }, /new MCP servers/],
  ['settings-error', { '.claude/settings.json': '{"permissions": 3}' }, /Settings Error/],
  ['settings-warning', { '.claude/settings.json': '{"hooks": {"NoSuchEvent": []}}' }, /Settings Warning/],
  ['external-imports', { 'CLAUDE.md': '@~/.gitconfig\n' }, /external CLAUDE\.md/],
])('%s', async (name, files, pattern) => {
  await start(await scenario({ script: [DONE], files }))(name, pattern);
});

test('the dialog about a newer model', async () => {
  const s = await scenario({ script: [DONE], env: NO_KEY });
  await start({ ...s, env: { ...s.env, ...onVertex(s.model.url) } })('newer-model', /model available/);
});

test.each([
  ['usage-limit', usageLimit(Date.now() + HOUR), /What do you want to do/],
  ['credits', { ...DONE, headers: onCredits() }, /Now using usage credits/],
])('%s', async (name, reply, pattern) => {
  const s = await scenario({ script: [reply], env: NO_KEY });
  signIn(s.home, name === 'credits' ? PRO : ENTERPRISE);
  await start(s)(name, pattern);
});

test('a hung request', async () => {
  const s = await scenario({ script: [HANG] });
  const capture = start(s);
  await s.asked(1);
  await capture('busy', /esc to interrupt/);
  await capture('restored-prompt', /─\n❯\sDo it/);
});

test('approval prompts', async () => {
  const s = await scenario({
    script: (project) => [
      bash('touch one', { description: 'Make a file' }),
      bash('touch two\n\n  touch three'),
      bash(`touch ${'wide '.repeat(40)}`),
      bash(`${'touch tall\n'.repeat(60)}`),
      tool('Write', { file_path: join(project, 'src/new.txt'), content: 'new\n' }),
      tool('Edit', { file_path: join(project, 'src/new.txt'), old_string: 'new', new_string: 'newer' }),
      tool('Read', { file_path: '/etc/shells' }),
    ],
  });
  const capture = start(s);
  const prompts = {
    command: /Make a file/,
    'command-lines': /touch three[\s\S]*Do you want/,
    'command-wrapped': /wide wide[\s\S]*Do you want/,
    'command-tall': /touch tall[\s\S]*Do you want/,
    write: /Do you want to create/,
    edit: /Do you want to make this edit/,
    read: /Read file/,
  };
  for (const [name, pattern] of Object.entries(prompts))
    await capture(name, pattern, name === 'read' ? undefined : /^Yes$/);
});
