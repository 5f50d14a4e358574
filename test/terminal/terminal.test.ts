import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createMask } from '../../src/core/mask.js';
import { hideTerminals, masterDescriptors } from '../../src/process/descriptors.js';
import { endProcesses, identify } from '../../src/process/processes.js';
import { createConsole } from '../../src/terminal/console.js';
import { openLog } from '../../src/terminal/log.js';
import { spawnPty } from '../../src/terminal/pty.js';
import { createEmulator, viewScreen } from '../../src/terminal/screen.js';
import { openTerminal } from '../../src/terminal/terminal.js';
import { tempDir } from '../support/temp.js';

const base = { file: 'sh', cwd: '/', env: { PATH: '/usr/bin:/bin' }, cols: 40, rows: 5 };
const numbers = (count: number) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('');

function start(script: string, overrides = {}) {
  const path = join(tempDir(), 'log');
  const log = openLog(path, { mask: createMask({}) });
  const recording = { output() {}, resize() {}, close() {} };
  const terminal = openTerminal({ ...base, args: ['-c', script], log, recording, ...overrides });
  const root = identify(terminal.pid);
  onTestFinished(async () => {
    await endProcesses({ marker: '', roots: root ? [root] : [] });
    await terminal.exited;
    log.close();
  });
  const shows = (text: string) =>
    expect.poll(() => terminal.view().lines.join('\n'), { timeout: 10_000 }).toContain(text);
  return { ...terminal, shows, logged: () => terminal.exited.then(() => readFileSync(path, 'utf8')) };
}

test('no output is lost at exit', async () => {
  for (let run = 0; run < 20; run++) expect(await start('seq 3000').logged()).toBe(numbers(3000));
});

test('no output is lost at exit while paused', async () => {
  let output = '';
  const pty = spawnPty({ ...base, args: ['-c', 'printf "é done"'] }, (data) => (output += data));
  pty.pause();
  await pty.exited;
  expect(output).toBe('é done');
});

test('a flood waits for the emulator', async () => {
  const terminal = start('yes 0123456789 | head -n 300000; echo end');
  let waiting = 0;
  let most = 0;
  terminal.onOutput((data) => {
    waiting += data.length;
    most = Math.max(most, waiting);
  });
  terminal.onRender(() => (waiting = 0));
  expect((await terminal.logged()).length).toBe(300_000 * 11 + 4);
  expect(most).toBeLessThan(512 * 1024);
});

test('large input arrives whole', async () => {
  const terminal = start('stty raw -echo; echo ready; head -c 200000 | wc -c');
  await terminal.shows('ready');
  terminal.write('x'.repeat(200_000));
  expect(await terminal.logged()).toContain('200000');
});

test('unread input neither spins nor reaches a file that reuses the descriptor', async () => {
  const terminal = start('stty raw -echo; echo ready; exec sleep 60');
  await terminal.shows('ready');
  const immediates = vi.spyOn(globalThis, 'setImmediate');
  terminal.write('x'.repeat(1_000_000));
  for (let turn = 0; turn < 200; turn++) await nextTurn();
  expect(immediates).not.toHaveBeenCalled();
  immediates.mockRestore();
  process.kill(terminal.pid, 'SIGKILL');
  await terminal.exited;
  const path = join(tempDir(), 'bystander');
  const descriptors = Array.from({ length: 10 }, () => openSync(path, 'a'));
  terminal.write('late');
  await start('true').exited;
  descriptors.forEach(closeSync);
  expect(readFileSync(path, 'utf8')).toBe('');
});

test('a child process does not inherit the PTY', () => {
  start('exec sleep 60');
  const probe = `process.exit(require('tty').isatty(${[...masterDescriptors][0]}) ? 1 : 0)`;
  expect(spawnSync(process.execPath, ['-e', probe], { stdio: hideTerminals(['ignore'] as const) }).status).toBe(0);
});

test('tells an exit code from a signal, and can be resized afterwards', async () => {
  expect(await start('exit 3').exited).toEqual({ exitCode: 3, signal: null });
  const killed = start('kill -9 $$');
  expect(await killed.exited).toEqual({ exitCode: null, signal: 'SIGKILL' });
  expect(() => killed.resize(90, 20)).not.toThrow();
});

test('a missing program or folder is a clear error', () => {
  expect(() => start('', { file: 'no-such-program' })).toThrow('no such program on PATH');
  expect(() => start('', { cwd: '/no/such' })).toThrow('/no/such is not a folder');
});

test.each([
  [false, '1 ; 1 R'],
  [true, 't y p e d'],
])('with mirror %s, a query is answered by %s', async (mirror, answer) => {
  const terminal = start(String.raw`stty raw -echo; printf '\033[6nready'; head -c 6 | od -An -c`, {
    mirror,
    cols: 80,
  });
  await terminal.shows('ready');
  terminal.write('typed!');
  expect((await terminal.logged()).replace(/ +/g, ' ')).toContain(answer);
});

test('a screenshot masks a secret, whether the terminal or the program wrapped it', async () => {
  const secret = 'a1b2c3d4e5'.repeat(3);
  const rows = [`token: ${secret}`, `token:${secret.slice(0, 18)}`, `  ${secret.slice(18)} and more`];
  const terminal = start(`printf '%s\\n' ${rows.map((row) => `'${row}'`).join(' ')}`, { cols: 24, rows: 10 });
  const console = createConsole({ cols: 24, rows: 10 }, createMask({ DEPLOY_TOKEN: secret }), () => {});
  console.show(terminal);
  await terminal.exited;
  expect(console.screenshot().drawing).toBe('token: [masked]\r\ntoken:[masked] and more');
});

test('serialize redraws the screen and its modes', async () => {
  const terminal = start(String.raw`printf 'a\033[5Cb\n\033[?25l\033[?2004h'`);
  await terminal.exited;
  expect(terminal.view()).toMatchObject({ cursor: { row: 1, visible: false }, bracketedPaste: true });
  const copy = createEmulator(base.cols, base.rows);
  await new Promise<void>((done) => copy.write(terminal.serialize(), done));
  expect(viewScreen(copy)).toEqual(terminal.view());
});

const CLEAR = String.raw`printf '\033[2J\033[3J\033[H'`;
test.each([
  ['a clear', `seq 8; ${CLEAR}; echo new`, `${numbers(8)}new\n`],
  ['a reset', String.raw`seq 8; printf '\033c'; echo new`, `${numbers(8)}new\n`],
  ['reprints', `seq 300; ${CLEAR}; seq 310; ${CLEAR}; seq 320`, numbers(320)],
  ['true repeats', `echo a; echo a; ${CLEAR}; echo a; echo a; echo a`, 'a\na\na\n'],
  ['an alternate screen', String.raw`printf '\033[?1049hinside\033[?1049l'; echo out`, 'inside\nout\n'],
  [
    'a wrapped secret',
    `echo 'a long way to the right: ghp_${'a1'.repeat(18)}'; seq 9`,
    `a long way to the right: [masked]\n${numbers(9)}`,
  ],
  ['a secret that the program wraps', `echo ghp_${'a1'.repeat(18)}; echo '  rest'`, '[masked]\n'],
])('the log has each line once after %s', async (_, script, expected) => {
  expect(await start(script).logged()).toBe(expected);
});

test('shrinking the screen loses no line', async () => {
  const terminal = start('stty -echo; seq 4; read _; stty size');
  await terminal.shows('4');
  terminal.resize(20, 2);
  terminal.write('\n');
  expect(await terminal.logged()).toBe(`${numbers(4)}2 20\n`);
});
