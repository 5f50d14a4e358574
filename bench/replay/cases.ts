import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { isCode } from '../../src/copies/break-sources.js';
import { isHarness } from '../../src/verify/harness/files.js';

const replayCase = z.object({
  /** It is replayed on its first parent. */
  commit: z.string(),
  task: z.string(),
  /** The kind of fault that it has, with the lines that hold it. */
  bad: z.string().optional(),
  lines: z.array(z.object({ file: z.string(), from: z.int(), to: z.int() })).default([]),
});

const project = z.object({
  name: z.string(),
  folder: z.string(),
  check: z.string(),
  /** What the check needs besides `PATH` and a home folder. */
  env: z.record(z.string(), z.string()).default({}),
  cases: z.array(replayCase),
});

export type Case = z.infer<typeof replayCase>;
export type Project = z.infer<typeof project>;

export function gitIn(cwd: string, ...args: string[]): string {
  return execFileSync('git', args, { cwd, encoding: 'utf8' }).trim();
}

export function readCases(file: string): Project[] {
  return z.object({ projects: z.array(project) }).parse(JSON.parse(readFileSync(file, 'utf8'))).projects;
}

/** The newest commits that change source outside the harness. A merge counts as one commit. */
export function recentCases(folder: string, wanted: number): Case[] {
  const cases: Case[] = [];
  for (const commit of gitIn(folder, 'rev-list', '--first-parent', '--min-parents=1', 'HEAD').split('\n')) {
    const paths = gitIn(folder, 'diff', '--name-only', `${commit}^`, commit).split('\n');
    if (!paths.some((path) => isCode(path) && !isHarness(path))) continue;
    cases.push({ commit, task: gitIn(folder, 'log', '-1', '--format=%B', commit), lines: [] });
    if (cases.length === wanted) break;
  }
  return cases;
}
