import { accessSync, constants, lstatSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stateFolder } from '../../config/folders.js';
import { SECOND } from '../../core/duration.js';
import { messageOf } from '../../core/errors.js';
import { LATEST_ARTIFACTS } from '../../core/layout.js';
import { ok, type Patient, problem, type Remark, warning } from '../../core/remark.js';
import { NOT_WRITABLE, OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { findExecutable } from '../../system/program.js';
import { gitText } from '../../workspace/git.js';

export async function examineTerminal({ env }: Patient): Promise<Remark[]> {
  // Imported here, since a native module that does not load is one of the faults looked for.
  const { spawnPty } = await import('../../terminal/pty.js');
  let output = '';
  const args = ['-c', 'test -t 0 && test -t 1 && echo terminal'];
  const pty = spawnPty({ file: '/bin/sh', args, cwd: '/', env, cols: 80, rows: 24 }, (data) => {
    output += data;
  });
  const exit = await Promise.race([pty.exited, sleep(20 * SECOND, undefined, { ref: false })]);
  if (!exit) tolerate(['ESRCH'], () => process.kill(pty.pid, 'SIGKILL'));
  if (!output.includes('terminal')) throw new Error('a shell that was started in a PTY did not answer from it');
  return [ok('a shell started in a PTY and answered')];
}

export async function examineGit({ project, settings }: Patient): Promise<Remark[]> {
  const ask = (...args: string[]): Promise<string> => gitText(args, { cwd: project });
  const faultOf = (...args: string[]): Promise<string | undefined> => ask(...args).then(() => undefined, messageOf);
  if (findExecutable('git', process.env) === undefined) {
    const grade = settings.worktree ? problem : warning;
    return [grade('git was not found, so a run cannot say what it changed.', 'Install git.')];
  }
  const version = await ask('--version');
  const noRepository = await faultOf('rev-parse', '--show-toplevel');
  const lack = noRepository ?? ((await faultOf('rev-parse', '--verify', 'HEAD')) && 'there is no commit yet');
  if (!lack) return [ok(version)];
  const cure = noRepository ? 'Run `git init` and commit, or do what git says.' : 'Make a first commit.';
  return [(settings.worktree ? problem : warning)(`--worktree and --config-ref cannot work: ${lack}`, cure)];
}

export function examineState({ env }: Patient): Remark[] {
  return [examineFolder(stateFolder(env), 'runs', 'Set CHAPERONE_HOME to a folder that you can write to.')];
}

export function examineArtifacts({ project, settings }: Patient): Remark[] {
  if (settings.worktree && settings.artifacts === undefined) return [ok("results go in each run's worktree")];
  const folder = settings.artifacts ?? join(project, LATEST_ARTIFACTS);
  return [examineFolder(folder, 'results', 'Make it writable, or set `artifacts` to another folder.')];
}

/** Nothing is created, so the nearest folder that exists stands for one that does not. */
function examineFolder(folder: string, content: string, cure: string): Remark {
  let nearest = folder;
  while (nearest !== dirname(nearest) && !tolerate(OUT_OF_REACH, () => lstatSync(nearest))) nearest = dirname(nearest);
  const isFolder = tolerate(OUT_OF_REACH, () => statSync(nearest).isDirectory());
  const isWritable = tolerate(NOT_WRITABLE, () => accessSync(nearest, constants.W_OK | constants.X_OK) === undefined);
  if (isFolder && isWritable) return ok(`${content} go in ${folder}`);
  return problem(`Cannot keep ${content} in ${folder}: ${nearest} is not ${isFolder ? 'writable' : 'a folder'}.`, cure);
}
