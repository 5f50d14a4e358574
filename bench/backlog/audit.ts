// Looks at an ended backlog from outside, with git and the shell alone.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { BacklogResult } from '../../src/core/backlog.js';
import { runFolder } from '../../src/journal/folders.js';
import { readView } from '../../src/journal/read.js';
import { ifExists } from '../../src/system/expected-errors.js';
import type { Stage } from '../support/stage.js';
import { CHECK, type PlannedTask } from './project.js';

export const COUNTS = [
  'commits that fail the checks',
  'tasks merged twice',
  'tasks merged before their needs',
  'tasks lost',
  "changes to the user's checkout",
  'leftover processes',
  'leftover worktrees',
] as const;

export type Findings = Record<(typeof COUNTS)[number], string[]>;

function sh({ project, env }: Stage, line: string): string {
  return execFileSync('/bin/sh', ['-c', line], { cwd: project, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

const linesOf = (text: string): string[] => text.split('\n').filter(Boolean);

/** Every file, the index and HEAD. */
export function describeCheckout(stage: Stage): string {
  return sh(
    stage,
    'git rev-parse HEAD; cksum .git/HEAD .git/index; find . -path ./.git -prune -o -type f -exec cksum {} + | sort',
  );
}

export function audit(stage: Stage, planned: PlannedTask[], result: BacklogResult, checkoutBefore: string): Findings {
  const commits = linesOf(sh(stage, `git rev-list --reverse HEAD..${result.branch}`));
  const order = commits.map((commit) => /^work (\w+)/.exec(sh(stage, `git log -1 --format=%s ${commit}`))?.[1]);
  const passes = (commit: string): boolean => {
    const dir = join(stage.root, 'audit', commit);
    sh(stage, `mkdir -p ${dir} && git archive ${commit} | tar -x -C ${dir}`);
    return sh(stage, `cd ${dir} && (${CHECK}) > /dev/null 2>&1 && echo passed || true`).includes('passed');
  };
  const files = linesOf(sh(stage, `git ls-tree -r --name-only ${result.branch}`));
  const isDoomed = ({ kind, needs }: PlannedTask): boolean =>
    kind === 'failing' || planned.some((other) => needs.includes(other.id) && isDoomed(other));
  const isLost = (task: PlannedTask): boolean => {
    const { state, commit } = result.tasks.find(({ id }) => id === task.id) ?? {};
    if (isDoomed(task)) return (state !== 'failed' && state !== 'blocked') || order.includes(task.id);
    return state !== 'merged' || commit !== commits[order.indexOf(task.id)] || !files.includes(`parts/${task.id}`);
  };
  return {
    'commits that fail the checks': commits.filter((commit) => !passes(commit)),
    'tasks merged twice': order.filter((id, index) => order.indexOf(id) !== index).map(String),
    'tasks merged before their needs': planned
      .filter(
        ({ id, needs }) =>
          order.includes(id) && needs.some((need) => !order.slice(0, order.indexOf(id)).includes(need)),
      )
      .map(({ id }) => id),
    'tasks lost': planned.filter(isLost).map(({ id }) => JSON.stringify(result.tasks.find((task) => task.id === id))),
    "changes to the user's checkout": describeCheckout(stage) === checkoutBefore ? [] : [describeCheckout(stage)],
    'leftover processes': stage.processes().map(({ pid }) => String(pid)),
    'leftover worktrees': findLeftWorktrees(stage, result),
  };
}

/** The work of a run that is not part of what was merged is kept on purpose. Any other worktree is a leftover. */
function findLeftWorktrees(stage: Stage, { tasks }: BacklogResult): string[] {
  const pathOf = (runId: string): string | undefined => readView(runFolder(stage.state, runId))?.started.worktree?.path;
  const kept = tasks.flatMap(({ state, runs }) => {
    const paths = runs.map(pathOf);
    return state === 'merged' ? paths.filter((path) => path !== paths.at(-1)) : paths;
  });
  const known = linesOf(sh(stage, 'git worktree list --porcelain')).flatMap(
    (line) => /^worktree (.*)/.exec(line)?.[1] ?? [],
  );
  const onDisk = ['worktrees', 'merging'].flatMap((folder) =>
    (ifExists(() => readdirSync(join(stage.state, folder))) ?? []).map((name) => join(stage.state, folder, name)),
  );
  return [...new Set([...known, ...onDisk])].filter((path) => path !== stage.project && !kept.includes(path));
}
