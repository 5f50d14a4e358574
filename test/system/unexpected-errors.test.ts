// An error that nothing expects must not become an answer.
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { judge } from '../../src/policy/judge.js';
import { procfsTable } from '../../src/process/procfs.js';
import { findOthers } from '../../src/runs/other-processes.js';
import { realFiles } from '../../src/shell/files.js';
import { callOf, policyOf } from '../policy/support.js';
import { tempDir } from '../support/temp.js';

vi.mock('node:fs', async (importOriginal) => {
  const fs = await importOriginal<typeof import('node:fs')>();
  return { ...fs, lstatSync: vi.fn(fs.lstatSync), readFileSync: vi.fn(fs.readFileSync) };
});
afterEach(() => void vi.resetAllMocks());

const failWith = (code: string) => () => {
  throw Object.assign(new Error(`${code}: made up`), { code, syscall: 'open' });
};

test('a call is denied if the disk cannot say whether its path is a link', () => {
  const [policy, project] = [policyOf('extends: balanced'), tempDir({ 'a.txt': 'a' })];
  const decide = () => judge(policy, callOf('cat a.txt'), { project });
  expect(decide().decision).toBe('allow');
  vi.mocked(lstatSync).mockImplementation(failWith('EIO'));
  expect(decide()).toMatchObject({ decision: 'deny', reason: expect.stringContaining('EIO') });
});

test('a path that no file can have holds nothing', () => {
  const project = tempDir({ 'a.txt': 'a' });
  for (const path of ['a\0b', 'a'.repeat(300), 'a.txt/b'].map((name) => join(project, name))) {
    expect([realFiles.entry(path), realFiles.list(path)]).toEqual([undefined, []]);
  }
});

test('a process has ended only if /proc says so, and not when descriptors run out', () => {
  vi.mocked(readFileSync).mockImplementation(failWith('ESRCH'));
  expect(procfsTable.list([process.pid])).toEqual([]);
  vi.mocked(readFileSync).mockImplementation(failWith('EMFILE'));
  expect(() => procfsTable.list([process.pid])).toThrow('EMFILE');
});

test('whom a broken pattern or a folder of ids would hit cannot be found out', () => {
  expect(findOthers({ by: 'pattern', pattern: '(', whole: true }, () => [])).toBeUndefined();
  expect(findOthers({ by: 'file', path: tempDir() }, () => [])).toBeUndefined();
  expect(findOthers({ by: 'file', path: join(tempDir(), 'absent') }, () => [])).toEqual([]);
});
