import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { readApproval } from '../../src/claude/screen/approvals.js';
import { findKnownDialog } from '../../src/claude/screen/dialogs.js';
import { identityOf, readFocus } from '../../src/claude/screen/focus.js';
import { choose, KEYS, typePrompt } from '../../src/claude/screen/keyboard.js';
import { readLastMessage, readLastOutput, showsCredits } from '../../src/claude/screen/output.js';
import { isSupported } from '../../src/claude/versions.js';
import { loadScreen, SCREENS, viewOf } from './screens.js';

const RULE = '─'.repeat(120);
const versions = readdirSync(SCREENS).filter(isSupported);

describe.each(versions)('Claude Code %s', (version) => {
  const focusOn = (name) => readFocus(loadScreen(version, name));

  test.each([
    ['trust', 'folder trust'],
    ['api-key', 'API key'],
    ['mcp-server', 'MCP server'],
    ['mcp-servers', 'MCP servers'],
    ['external-imports', 'external imports'],
    ['settings-warning', 'settings warning'],
    ['settings-error', undefined],
  ])('the %s dialog', (name, known) => {
    const focus = focusOn(name);
    expect(['menu', 'dialog']).toContain(focus.kind);
    expect([findKnownDialog(focus)?.name, readApproval(focus, [])]).toEqual([known, undefined]);
  });

  test.each([
    ['command', { tool: 'Bash', input: { command: 'touch one' } }],
    ['command-lines', { tool: 'Bash', input: { command: 'touch two\n\n  touch three' } }],
    ['command-wrapped', null],
    ['command-tall', null],
    ['write', { tool: 'Write', input: { file_path: 'src/new.txt' } }],
    ['edit', { tool: 'Edit', input: { file_path: 'src/new.txt' } }],
    ['read', { tool: 'Read', input: { file_path: '/etc/shells' } }],
  ])('the %s prompt', (name, call) => expect(readApproval(focusOn(name), []).call).toEqual(call));

  test('the input box', () => {
    expect(focusOn('idle')).toMatchObject({ kind: 'input', busy: false, hasText: false });
    expect(focusOn('busy')).toMatchObject({ kind: 'input', busy: true, hasText: false });
    expect(focusOn('restored-prompt')).toMatchObject({ kind: 'input', busy: false, hasText: true });
    expect(readLastMessage(loadScreen(version, 'idle'))).toBe('Done.\n\nSTATUS: complete');
  });

  test('no dialog counts while the input box has the focus', () => {
    const idle = loadScreen(version, 'idle');
    for (const file of readdirSync(`${SCREENS}/${version}`)) {
      const quoted = loadScreen(version, file.replace('.txt', '')).lines;
      const view = viewOf([...quoted, ...idle.lines], { ...idle.cursor, row: quoted.length + idle.cursor.row });
      expect(readFocus(view).kind, file).toBe('input');
    }
  });
});

test.each(['command', 'command-lines', 'read'])('the %s prompt of a refused release names no call to allow', (name) => {
  expect(readApproval(readFocus(loadScreen('2.1.200', name)), []).call).toBeNull();
});

test('the trust dialog of a worktree names the repository', () => {
  expect(findKnownDialog(readFocus(loadScreen('2.1.358', 'trust-worktree')))?.name).toBe('folder trust');
});

test.each([
  ['newer-model', 'newer model', 'No'],
  ['usage-limit', 'usage limit', 'Stop'],
])('the %s dialog is answered with nothing that is paid or changes a setting', (screen, name, label) => {
  const menu = readFocus(loadScreen('2.1.358', screen));
  const known = findKnownDialog(menu);
  expect([known.name, menu.options.filter((option) => known.answer.test(option))]).toEqual([name, [label]]);
});

test('paid credits are read from under the input box, and not from what the agent says', () => {
  expect(showsCredits(loadScreen('2.1.358', 'credits'))).toBe(true);
  const idle = loadScreen('2.1.358', 'idle');
  expect(showsCredits({ ...idle, lines: idle.lines.with(0, '● Now using usage credits') })).toBe(false);
  expect(showsCredits(viewOf([RULE, ' echo Now using usage credits', ' ❯ 1. Yes', '   2. No', '']))).toBe(false);
});

test('trust is never given to more than the repository', async () => {
  const options = ['No, exit', 'Yes, I trust this repository and my home folder'];
  expect(await answer('Trust this repository and your home folder?', options, false)).toBeUndefined();
});

/** A menu that moves its cursor as Claude Code's do, and notes what Enter chose. */
async function answer(title: string, options: string[], numbered: boolean) {
  let [selected, chosen] = [0, undefined];
  const rows = () =>
    options.map((label, at) => ` ${at === selected ? '❯' : ' '} ${numbered ? `${at + 1}. ` : ''}${label}`);
  const terminal = {
    view: () => viewOf([RULE, ` ${title}`, '', ...rows(), '', ' enter to confirm · esc to cancel']),
    write(key) {
      if (key === KEYS.enter) chosen = options[selected];
      else selected += key === KEYS.down ? 1 : -1;
    },
  };
  const menu = readFocus(terminal.view());
  const known = findKnownDialog(menu);
  if (known) await choose({ terminal, signal: new AbortController().signal }, menu, known.answer);
  return chosen;
}

test.each([true, false])('options are chosen by label in any order, numbered: %s', async (numbered) => {
  const trust = ['No, exit', 'Yes, I trust this folder'];
  for (const options of [trust, trust.toReversed()])
    expect(await answer('Trust this folder?', options, numbered)).toBe(trust[1]);
  const limit = ['Upgrade your plan', 'Stop and wait for limit to reset'];
  expect(await answer('What do you want to do?', limit, numbered)).toBe(limit[1]);
  expect(await answer('What do you want to do?', ['Request more', 'Stop'], numbered)).toBe('Stop');
  expect(await answer('What do you want to do?', ['Buy more', 'Stop the server'], numbered)).toBeUndefined();
  const resume = ['Resume full session as-is', 'Resume from summary (recommended)', "Don't ask me again"];
  expect(await answer('This session is 2h old.', resume, numbered)).toBe(resume[1]);
  expect(await answer('Do you want to share usage data?', ['Yes', 'No'], numbered)).toBeUndefined();
});

test.each(versions)('nothing is typed while a dialog of %s is open', async (version) => {
  const stop = new AbortController();
  const terminal = { view: vi.fn(() => loadScreen(version, 'command')), write: vi.fn() };
  const nudge = { text: 'Status?', interrupt: true, personIsTyping: () => false, promptsHeard: () => 0 };
  const typing = typePrompt({ terminal, signal: stop.signal }, nudge);
  await expect.poll(() => terminal.view.mock.calls.length).toBeGreaterThan(2);
  stop.abort();
  await expect(typing).rejects.toThrow('aborted');
  expect(terminal.write).not.toHaveBeenCalled();
});

test('an answered menu that lingers with a tick is the same menu', () => {
  const menu = (tick) => readFocus(viewOf([RULE, ' Use it?', '   1. Yes', ` ❯ 2. No${tick}`, '', '']));
  expect([menu('').kind, identityOf(menu(' ✔'))]).toEqual(['menu', identityOf(menu(''))]);
});

test('the last output keeps a wrapped line in one piece', () => {
  expect(readLastOutput({ ...viewOf(['a', 'sec', 'ret']), wrapped: [false, false, true] })).toBe('a\nsecret');
});

test('no screen makes the reader throw, or point outside a menu', () => {
  const screens = versions.flatMap((version) =>
    readdirSync(`${SCREENS}/${version}`).map((file) => loadScreen(version, file.replace('.txt', ''))),
  );
  const row = fc.oneof(
    fc.constantFrom(...new Set(screens.flatMap(({ lines }) => lines))),
    fc.string({ unit: 'grapheme' }),
    fc.constant(''),
  );
  const edits = fc.array(fc.tuple(fc.nat(40), fc.nat(3), fc.array(row, { maxLength: 3 })), { maxLength: 6 });
  const property = fc.property(fc.constantFrom(...screens), edits, fc.nat(45), (screen, splices, cursorRow) => {
    const lines = splices.reduce((rows, [at, count, added]) => rows.toSpliced(at, count, ...added), screen.lines);
    const view = viewOf(lines, { row: cursorRow, column: 2 });
    const focus = readFocus(view);
    readApproval(focus, []);
    findKnownDialog(focus);
    readLastMessage(view);
    readLastOutput(view);
    if (focus.kind === 'menu') expect(focus.options[focus.selected]).toBeDefined();
  });
  fc.assert(property, { seed: 7, numRuns: 5000 });
});
