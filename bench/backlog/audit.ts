// Looks at an ended backlog from outside: git, the project's check and the agents' own notes, against what the person
// expects. The backlog's result is asked only whether it agrees, and which worktrees it keeps.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { BacklogResult } from '../../src/core/backlog.js';
import { runFolder } from '../../src/journal/folders.js';
import { readView } from '../../src/journal/read.js';
import { ifExists } from '../../src/system/expected-errors.js';
import type { Stage } from '../support/stage.js';
import { BRANCH, BY_HAND, describeCheckout } from './by-hand.js';
import type { Expectations } from './person.js';
import { CHECK, lineageOf, type PlannedTask, sh } from './project.js';

export const COUNTS = [
  'commits that fail the checks',
  'unchecked commits on the branch',
  'dropped tasks on it',
  'tasks on it twice',
  'tasks before their needs',
  'tasks lost',
  "commits of a person's lost",
  'replies that reached no agent',
  "replies missing from their task's commit",
  'updates that did not arrive',
  'tasks of which the report is wrong',
  'backlogs that were stuck',
  "changes to the user's checkout",
  'leftover processes',
  'leftover worktrees',
] as const;

export type Findings = Record<(typeof COUNTS)[number], string[]>;

interface Ended {
  stage: Stage;
  tasks: PlannedTask[];
  expected: Expectations;
  result: BacklogResult;
  mergeBatch: number;
  stuck: string[];
}

interface Commit {
  id: string;
  subject: string;
  task: string | undefined;
}

export function audit({ stage, tasks, expected, result, mergeBatch, stuck }: Ended): Findings {
  const commits = sh(stage, `git log --reverse --format='%H %s' main..${BRANCH}`).map((line): Commit => {
    const subject = line.slice(line.indexOf(' ') + 1);
    return { id: line.slice(0, line.indexOf(' ')), subject, task: /^work (\w+)/.exec(subject)?.[1] };
  });
  const order = commits.flatMap(({ task }) => task ?? []);
  const commitOf = (id: string): string | undefined => commits.find(({ task }) => task === id)?.id;
  const content = sh(stage, `git grep '' ${BRANCH} -- shared parts seats people | cut -d: -f2-`);
  const ids = tasks.map(({ id }) => id);
  const isDropped = (id: string): boolean => lineageOf(tasks, id).some((task) => expected.rejected.has(task.id));
  const lacksReply = ({ id, kind }: PlannedTask): boolean =>
    (kind === 'failing' || kind === 'asking') && !expected.replies.some(({ task }) => task === id);
  const due = ids.filter((id) => !isDropped(id) && !lineageOf(tasks, id).some(lacksReply));
  const owed = expected.replies.filter(({ task }) => due.includes(task));
  const agents = stage.notes('agents').map((line) => line.split(' '));
  const checkout = describeCheckout(stage);
  return {
    ...auditChecks(stage, commits, mergeBatch),
    'dropped tasks on it': ids.filter((id) => isDropped(id) && (commitOf(id) || content.some((at) => at.includes(id)))),
    'tasks on it twice': order.filter((id, index) => order.indexOf(id) !== index),
    'tasks before their needs': order.filter((id, index) =>
      lineageOf(tasks, id).some((need) => !order.slice(0, index + 1).includes(need.id)),
    ),
    'tasks lost': due.filter((id) => !commitOf(id) || !content.includes(`parts/${id}:fine`)),
    "commits of a person's lost": [...expected.commits].filter(
      (name) => !commits.some(({ subject }) => subject === name) || !content.includes(`people/${name}:${name}`),
    ),
    'replies that reached no agent': owed
      .filter(({ task, text }) => !agents.some(([name, ...heard]) => name === task && heard.includes(text)))
      .map(({ text }) => text),
    "replies missing from their task's commit": owed
      .filter(({ task, text }) => !content.includes(`parts/${task}:${text}`))
      .map(({ text }) => text),
    'updates that did not arrive': sh(stage, `git log --format=%s ${BRANCH}..main`),
    'tasks of which the report is wrong': result.tasks
      .filter(({ id }) => ids.includes(id))
      .filter(
        ({ id, state, commit }) => (commit ?? undefined) !== commitOf(id) || (state === 'merged') !== due.includes(id),
      )
      .map((task) => JSON.stringify(task)),
    'backlogs that were stuck': stuck,
    "changes to the user's checkout": [...expected.intrusions, ...(checkout === expected.checkout ? [] : [checkout])],
    'leftover processes': stage.processes().map(({ pid }) => String(pid)),
    'leftover worktrees': findLeftWorktrees(stage, result),
  };
}

/**
 * Each commit to which the backlog has ever moved the branch must have passed the check, by the check's own notes. So must
 * each task's commit, except in a batch, which is checked as a whole.
 */
function auditChecks(
  stage: Stage,
  commits: Commit[],
  mergeBatch: number,
): Pick<Findings, 'commits that fail the checks' | 'unchecked commits on the branch'> {
  const [passed, onMain] = [stage.notes('passed'), sh(stage, 'git rev-list main')];
  const moves = sh(stage, `git log --walk-reflogs --format='%H %gs' ${BRANCH}`)
    .filter((line) => !line.endsWith(BY_HAND))
    .map((line) => line.slice(0, line.indexOf(' ')));
  const ofTasks = commits.filter(({ task }) => task && mergeBatch === 1).map(({ id }) => id);
  const vouched = [...new Set([...moves, ...ofTasks])].filter((id) => !onMain.includes(id));
  const sums = new Map([...new Set([...vouched, ...commits.map(({ id }) => id)])].map((id) => [id, check(stage, id)]));
  return {
    'commits that fail the checks': [...sums.keys()].filter((id) => sums.get(id) === undefined),
    'unchecked commits on the branch': vouched.filter((id) => !passed.includes(sums.get(id) ?? '')),
  };
}

/** Gives what the check notes of this commit's files, or undefined if it fails. */
function check(stage: Stage, commit: string): string | undefined {
  const dir = join(stage.root, 'audit', commit);
  sh(stage, `mkdir -p '${dir}'; git archive ${commit} | tar -x -C '${dir}'`);
  return sh(stage, `cd '${dir}'; if BENCH_ROOT=. ${CHECK} > /dev/null; then cat passed; fi`)[0];
}

/** The work of a run that is not part of what was merged is kept on purpose. Any other worktree is a leftover. */
function findLeftWorktrees(stage: Stage, { tasks }: BacklogResult): string[] {
  const pathOf = (runId: string): string | undefined => readView(runFolder(stage.state, runId))?.started.worktree?.path;
  const kept = tasks.flatMap(({ state, runs }) => {
    const paths = runs.map(pathOf);
    return state === 'merged' ? paths.filter((path) => path !== paths.at(-1)) : paths;
  });
  const known = sh(stage, 'git worktree list --porcelain').flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []);
  const onDisk = ['worktrees', 'merging'].flatMap((folder) =>
    (ifExists(() => readdirSync(join(stage.state, folder))) ?? []).map((name) => join(stage.state, folder, name)),
  );
  return [...new Set([...known, ...onDisk])].filter((path) => path !== stage.project && !kept.includes(path));
}
