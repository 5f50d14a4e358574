// What macOS does otherwise, through stand-ins.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { chooseCopyOptions } from '../../src/copies/copy-options.js';
import { identify, processTable } from '../../src/process/processes.js';
import { psTable } from '../../src/process/ps.js';
import { runShell } from '../../src/process/shell-line.js';
import { tolerate } from '../../src/system/expected-errors.js';
import { fakeProject } from '../support/fake-agent.js';
import { tempDir } from '../support/temp.js';

const onPath = (programs: Record<string, string>) => vi.stubEnv('PATH', `${tempDir(programs)}:${process.env.PATH}`);

/** As on macOS, no environment can be read, and the holders of a file can be listed. */
function hideEnvironments() {
  vi.spyOn(processTable, 'findMarked').mockReturnValue([]);
  if (processTable.findHolders) return;
  const heldBy = (pid: number) => tolerate(['ENOENT', 'EACCES', 'ESRCH'], () => readlinkSync(`/proc/${pid}/fd/9`));
  processTable.findHolders = (files) =>
    processTable.list().flatMap(({ pid }) => (files.includes(heldBy(pid)) ? pid : []));
  onTestFinished(() => void delete processTable.findHolders);
}

test('what the setup, the agent and a check leave running is ended, though no environment shows its mark', async () => {
  hideEnvironments();
  const [p, pids] = [fakeProject(), tempDir()];
  const leave = (name: string) => `(sleep 60 >/dev/null 2>&1 & echo $! > ${pids}/${name})`;
  const work = async (agent) => {
    const { env, signal, processes } = agent.host;
    await agent.edit({ 'a.txt': 'a\n' });
    await runShell(leave('agent'), { cwd: agent.workspace, env, signal, firstLine: processes.markingLine });
    await agent.stop();
  };
  const result = await p.run(work, { setup: leave('setup'), verify: leave('check'), trials: false });
  const left = readdirSync(pids).map((name) => [name, identify(Number(readFileSync(join(pids, name), 'utf8')))]);
  expect(Object.fromEntries(left)).toStrictEqual({ agent: undefined, check: undefined, setup: undefined });
  expect([result.verdict, readdirSync(join(p.state, 'marks'))]).toEqual(['PASS', []]);
});

test('a file that nobody holds as a mark names no process', () => {
  expect(psTable.findHolders([join(tempDir({ mark: '' }), 'mark')])).toEqual([]);
});

test.each([
  ['exit 0', ['-c', '-pPR']],
  ['echo "cp: clonefile failed: Operation not supported" >&2; exit 1', ['-pPR']],
])('a copy is made of clones only where cp can make one: %s', async (script, options) => {
  onPath({ cp: `#!/bin/sh\n${script}\n` });
  const move = { from: tempDir(), to: tempDir() };
  expect(await chooseCopyOptions(move, 'darwin')).toEqual(options);
  expect(readdirSync(move.to)).toEqual([]);
});
