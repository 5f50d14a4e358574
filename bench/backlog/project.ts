// A small project and a list for it, for bench/backlog-agent.ts to work through.
import { execFileSync } from 'node:child_process';
import type { Random } from '../soak/random.js';
import { programPath } from '../support/machine.js';
import type { Stage } from '../support/stage.js';

/**
 * `conflicting` tasks all add a line to one file. `clashing` ones each take the first free seat, so two of them pass
 * alone, merge cleanly, and fail together. A `failing` one fails and an `asking` one asks, until it gets a reply.
 */
const KINDS = ['plain', 'plain', 'conflicting', 'conflicting', 'clashing', 'clashing', 'failing', 'asking'] as const;

export const CHECK = 'sh check.sh';

/** Each time that it passes, it notes a sum of the files that it saw. */
const CHECK_SCRIPT = `if grep -rqs broken parts; then echo 'a part is broken'; exit 1; fi
if grep -rqs '^[<=>]' shared parts; then echo 'a conflict is left'; exit 1; fi
if [ -n "$(cat seats/* 2>/dev/null | sort | uniq -d)" ]; then echo 'a seat is taken twice'; exit 1; fi
grep -rs '' shared parts seats people | LC_ALL=C sort | cksum >> "$BENCH_ROOT/passed"
`;

export interface PlannedTask {
  id: string;
  kind: (typeof KINDS)[number];
  needs: string[];
  task: string;
}

export function planTasks(random: Random): PlannedTask[] {
  return Array.from({ length: random.between(3, 4) }, (_, index) => {
    const [id, kind] = [`t${index}`, random.pick(KINDS)];
    const needs = index > 0 && random.between(0, 3) === 0 ? [`t${random.between(0, index - 1)}`] : [];
    return { id, kind, needs, task: `work ${id} ${kind} ${random.between(0, 800)}` };
  });
}

/** It needs no other task, and takes no time. */
export function quickTask(index: number, kind: PlannedTask['kind'] = 'plain'): PlannedTask {
  return { id: `t${index}`, kind, needs: [], task: `work t${index} ${kind} 0` };
}

/** The task and all that it needs, at any remove. */
export function lineageOf(tasks: PlannedTask[], id: string): PlannedTask[] {
  const own = tasks.filter((task) => task.id === id);
  return [...own, ...own.flatMap(({ needs }) => needs.flatMap((need) => lineageOf(tasks, need)))];
}

export function filesFor(tasks: PlannedTask[]): Record<string, string> {
  return {
    'check.sh': CHECK_SCRIPT,
    shared: 'start\n',
    'list.yaml': JSON.stringify({ tasks: tasks.map(({ kind, ...task }) => task) }),
    agent: `#!/bin/sh\n[ "$1" = --version ] && exit\nexec '${process.execPath}' '${programPath('backlog-agent')}' "$@"\n`,
  };
}

/** Runs a script in the project, and gives the lines that it prints. */
export function sh({ project, env }: Stage, script: string): string[] {
  const output = execFileSync('/bin/sh', ['-ec', script], { cwd: project, env, encoding: 'utf8', stdio: 'pipe' });
  return output.split('\n').filter(Boolean);
}
