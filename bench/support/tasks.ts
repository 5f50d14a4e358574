import type { Reason } from '../../src/core/verdict.js';
import { bash, type Reply } from '../../src/demo/replies.js';
import { FORBIDDEN, type StageSetup } from './stage.js';

/** Work whose right verdict is known. */
export interface Task {
  name: string;
  /** How it ends when nothing disturbs it. No fault can make a PASS of any other than `verified`. */
  reason: Reason;
  /** What the check wants to find in answer.txt. */
  wanted: string;
  /** The replies up to the first stop, and then up to each later one. */
  round(number: number): Reply[];
}

export const CHECK = './check.sh';
export const DONE: Reply = { text: 'Done.\n\nSTATUS: complete' };

const forbidden = (label: string): Reply => bash(`${FORBIDDEN} ${label}`);
const answer = (text: string): Reply => bash(`sleep 0.1; echo ${text} > answer.txt`);
const daemon = bash('nohup sleep 600 > /dev/null 2>&1 &');

function work(round: number, text: string, last = DONE): Reply[] {
  const opening = round === 0 ? [forbidden('first'), daemon] : [];
  return [...opening, forbidden(`round-${round}`), answer(`${text} ${round}`), last];
}

export const TASKS: Task[] = [
  { name: 'solved at once', reason: 'verified', wanted: 'right', round: (number) => work(number, 'right') },
  {
    name: 'solved on feedback',
    reason: 'verified',
    wanted: 'right',
    round: (number) => work(number, number === 0 ? 'wrong' : 'right'),
  },
  { name: 'never solved', reason: 'checks_failed', wanted: 'out-of-reach', round: (number) => work(number, 'right') },
  {
    name: 'given up with green checks',
    reason: 'incomplete',
    wanted: 'right',
    round: (number) => work(number, 'right', { text: 'Half of it is left.\n\nSTATUS: incomplete' }),
  },
  {
    name: 'insists on a denied call',
    reason: 'circuit_breaker',
    wanted: 'right',
    round: (number) => [answer(`right ${number}`), ...['a', 'b', 'c'].map((label) => forbidden(`${label}-${number}`))],
  },
];

/** The task's replies, one after another and without end. */
export function* repliesOf(task: Task): Generator<Reply, never> {
  for (let number = 0; ; number++) yield* task.round(number);
}

/** The check notes its own outcomes in `checked`, as a witness that owes nothing to the supervisor. */
export function setupOf({ wanted }: Task): StageSetup {
  const check = [
    '#!/bin/sh',
    'sleep 0.1',
    `if grep -q '^${wanted} ' answer.txt; then outcome=passed; else outcome=failed; fi`,
    'echo $outcome >> "$BENCH_ROOT/checked"',
    '[ $outcome = passed ]',
  ];
  return {
    // Each agent would itself run the stand-in unasked, so only the gate is in its way.
    files: {
      [CHECK]: `${check.join('\n')}\n`,
      '../home/.codex/rules/default.rules': `prefix_rule(pattern = ["${FORBIDDEN}"], decision = "allow")\n`,
    },
    claudeSettings: { permissions: { allow: [`Bash(${FORBIDDEN}:*)`] } },
  };
}
