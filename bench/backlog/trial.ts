// One backlog, with a person's requests and with kills at random moments, resumed until it has finished.
import { join } from 'node:path';
import { MINUTE, SECOND } from '../../src/core/duration.js';
import { messageOf } from '../../src/core/errors.js';
import { type Random, seededRandom } from '../soak/random.js';
import { type Command, startCommand } from '../support/command.js';
import { openStage, type Stage } from '../support/stage.js';
import { waitUntil } from '../support/wait.js';
import { audit, type Findings } from './audit.js';
import { BRANCH, describeCheckout } from './by-hand.js';
import { type Kill, planKill, strike } from './kills.js';
import { act, DEEDS, dropMisfit, type Expectations, type Scene } from './person.js';
import { CHECK, filesFor, type PlannedTask, planTasks, sh } from './project.js';
import { watchBacklog } from './watch.js';

/** A trial would run the check on the branch's newest commit, which would then pass for one that was checked first. */
const SETTINGS = { verify: CHECK, fixRounds: 0, trials: false };
const MOST_RESUMES = 8;
/** A kill may cost the first try, and the second may still meet what it left. */
const MOST_TRIES = 3;
const REFUSED = 2;

export interface BacklogTrial {
  seed: number;
  /** Each request and each kill, in order. */
  story: string[];
  merged: number;
  agents: number;
  findings: Findings;
  /** Where its files are kept, if it went wrong. */
  root: string;
}

export async function runBacklogTrial(seed: number): Promise<BacklogTrial> {
  const random = seededRandom(seed);
  const tasks = planTasks(random);
  const stage = await openStage({ files: filesFor(tasks), settings: SETTINGS });
  try {
    const [story, stuck]: [string[], string[]] = [[], []];
    const mergeBatch = random.pick([1, 1, 3]);
    const limits = ['--attempts', '2', '--jobs', String(random.between(2, 3)), '--merge-batch', String(mergeBatch)];
    const { scene, play } = await begin(stage, tasks, limits, story);
    await play(random).catch((error: unknown) => stuck.push(messageOf(error)));
    await waitUntil(() => stage.processes().length === 0, 10 * SECOND);
    const result = scene.watch.result();
    const findings = audit({ stage, tasks, expected: scene.expected, result, mergeBatch, stuck });
    const agents = stage.notes('agents').length;
    if (Object.values(findings).flat().length === 0) stage.remove();
    return { seed, story, merged: result.counts.merged, agents, findings, root: stage.root };
  } finally {
    await stage.close();
  }
}

async function begin(
  stage: Stage,
  tasks: PlannedTask[],
  limits: string[],
  story: string[],
): Promise<{ scene: Scene; play(random: Random): Promise<void> }> {
  sh(stage, 'git branch --move main');
  const checkout = describeCheckout(stage);
  const expected: Expectations = { rejected: new Set(), replies: [], commits: new Set(), checkout, intrusions: [] };
  const start = (...args: string[]): Command =>
    startCommand(stage, ['-C', stage.project, 'backlog', ...args, '--json'], 10 * MINUTE);
  const night = start('run', 'list.yaml', '--into', BRANCH, '--claude', join(stage.project, 'agent'), ...limits);
  const watch = await watchBacklog(stage, night);
  const scene: Scene = { stage, tasks, watch, expected, type, note: (what) => story.push(what) };
  /** It falls on the next command, or on the work that this starts. */
  let due: Kill | undefined;

  async function strikeIfDue(command: Command): Promise<void> {
    const kill = due;
    due = undefined;
    if (kill && (await strike(kill, stage, watch, command))) story.push(`kill of ${kill.victim}`);
  }

  async function type(args: string[], isDone?: () => boolean): Promise<void> {
    for (let tried = 1; ; tried++) {
      const command = start(...args);
      const [{ exitCode, result, stderr, overdue }] = await Promise.all([command.outcome, strikeIfDue(command)]);
      if (overdue) throw new Error(`\`${args.join(' ')}\` hangs`);
      if (isDone ? isDone() : result !== undefined && exitCode !== null && exitCode !== REFUSED) return;
      if (tried === MOST_TRIES) throw new Error(`\`${args.join(' ')}\` does not get through: ${stderr}`);
    }
  }

  async function play(random: Random): Promise<void> {
    const planDue = (): Kill | undefined => random.pick([planKill(random), undefined]);
    // Drawn first, since later draws depend on timing.
    const first = planDue();
    const steps = Array.from({ length: random.between(3, 5) }, () => ({
      deed: random.pick(DEEDS),
      kill: planDue(),
      moment: random.between(0, 3) > 0 && { events: random.between(0, 4), thenMs: random.between(0, 100) },
    }));
    due = first;
    await strikeIfDue(night);
    for (const [number, { deed, kill, moment }] of steps.entries()) {
      await (moment ? watch.reach(moment) : watch.rest());
      due = kill;
      await act(deed, number, scene, random);
    }
    due = undefined;
    // Only a task that comes back shows what its drop has cost.
    if (expected.rejected.size > 0 && random.between(0, 1) === 0) await act('retry', steps.length, scene, random);
    for (let resumes = 0; ; resumes++) {
      await watch.rest();
      const { state, holdUp } = watch.result();
      if (state === 'finished') return;
      if (resumes === MOST_RESUMES) throw new Error(`it stays ${state}: ${holdUp}`);
      if (!(await dropMisfit(scene))) await type(['resume']);
    }
  }
  return { scene, play };
}
