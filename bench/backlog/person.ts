// The soak's person: what they ask of a backlog, and their own record of it.
import type { BacklogTaskState } from '../../src/core/backlog.js';
import type { Random } from '../soak/random.js';
import type { Stage } from '../support/stage.js';
import { BRANCH, commitOnBranch, describeCheckout, MAIN_CHANGES, moveMain } from './by-hand.js';
import { lineageOf, type PlannedTask, sh } from './project.js';
import type { Watch } from './watch.js';

/** With nothing to bring back, `retry` is a drop. */
export const DEEDS = ['reply', 'reply', 'reply', 'drop', 'retry', 'retry', 'update', 'commit'] as const;

export type Deed = (typeof DEEDS)[number];

/** A reply goes to a task in one of these states, where there is one. */
const ADDRESSEES: BacklogTaskState[] = ['merged', 'failed', 'escalated', 'running', 'dropped'];

/** What the person expects of the branch. The audit holds git against this. */
export interface Expectations {
  /** The tasks that they dropped by name, and did not bring back. */
  rejected: Set<string>;
  replies: { task: string; text: string }[];
  /** The names of their commits on the branch. */
  commits: Set<string>;
  checkout: string;
  /** What their checkout was changed to, each time that they found it changed. */
  intrusions: string[];
}

export interface Scene {
  stage: Stage;
  tasks: PlannedTask[];
  watch: Watch;
  expected: Expectations;
  /** Types a `backlog` command, and again after a kill, until it is accepted or `isDone`. */
  type(args: string[], isDone?: () => boolean): Promise<void>;
  /** Counts what happened, for the summary. */
  note(what: string): void;
}

/** `number` tells this deed from the others of its backlog. */
export async function act(deed: Deed, number: number, scene: Scene, random: Random): Promise<void> {
  const { stage, watch, expected, note } = scene;
  const { state } = watch.result();
  const flags = random.pick([[], ['--detach'], ['--detach'], ['--detach']]);
  const done = deed === 'retry' && expected.rejected.size === 0 ? 'drop' : deed;
  if (done !== 'retry') note(`${done}, backlog ${state === 'running' ? 'live' : state === 'lost' ? state : 'ended'}`);
  if (done === 'reply') await reply(`reply-${number}`, flags, scene, random);
  else if (done === 'drop') await drop(flags, scene, random);
  else if (done === 'retry') await retry(flags, scene, random);
  else if (done === 'update') await update(`main-${number}`, flags, scene, random);
  else {
    commitOnBranch(stage, `mine-${number}`, random.between(0, 2) === 0);
    expected.commits.add(`mine-${number}`);
  }
}

async function reply(text: string, flags: string[], scene: Scene, random: Random): Promise<void> {
  const { tasks, watch, expected, type, note } = scene;
  const isReachable = (id: string): boolean =>
    lineageOf(tasks, id).every((task) => task.id === id || !expected.rejected.has(task.id));
  const open = watch.result().tasks.filter(({ id }) => tasks.some((task) => task.id === id) && isReachable(id));
  const states = ADDRESSEES.filter((state) => open.some((task) => task.state === state));
  const wanted = random.pick(states);
  const { id, state } = random.pick(open.filter((task) => states.length === 0 || task.state === wanted));
  note(`reply, task ${state}`);
  if (expected.rejected.has(id)) await untilDropped(id, scene);
  await type(['reply', id, text, ...flags]);
  expected.rejected.delete(id);
  expected.replies.push({ task: id, text });
}

async function drop(flags: string[], { tasks, expected, type }: Scene, random: Random): Promise<void> {
  // Half of the drops overtake the last reply.
  const anyTask = random.pick(tasks).id;
  const id = random.pick([anyTask, expected.replies.at(-1)?.task ?? anyTask]);
  await type(['drop', id, ...flags]);
  expected.rejected.add(id);
}

async function retry(flags: string[], scene: Scene, random: Random): Promise<void> {
  const { watch, expected, type, note } = scene;
  const id = random.pick([...expected.rejected]);
  await untilDropped(id, scene);
  // `resume` is for a backlog that is not live.
  await watch.rest();
  note(`retry, backlog ${watch.result().state === 'lost' ? 'lost' : 'ended'}`);
  await type(['resume', '--retry', id, ...flags], () => !isDropped(id, scene));
  expected.rejected.delete(id);
}

function isDropped(id: string, { watch }: Scene): boolean {
  return watch.result().tasks.some((task) => task.id === id && task.state === 'dropped');
}

/** Only a task that shows as dropped can be brought back. */
async function untilDropped(id: string, scene: Scene): Promise<void> {
  const isOver = (): boolean => isDropped(id, scene) && scene.watch.state().asked.length === 0;
  if (isOver()) return;
  await scene.watch.rest();
  if (!isOver()) await scene.type(['resume'], isOver);
}

async function update(name: string, flags: string[], { stage, expected, type }: Scene, random: Random): Promise<void> {
  const found = describeCheckout(stage);
  if (found !== expected.checkout) expected.intrusions.push(found);
  moveMain(stage, name, random.pick(Object.values(MAIN_CHANGES)));
  expected.checkout = describeCheckout(stage);
  await type(['update', ...flags]);
}

/** Gives up the commits that the backlog cannot fit onto its rebuilt branch. False if there are none. */
export async function dropMisfit({ stage, tasks, watch, expected, type, note }: Scene): Promise<boolean> {
  const misfit = watch.result().tasks.find(({ id, state }) => state === 'escalated' && !tasks.some((t) => t.id === id));
  if (!misfit) return false;
  note('commit that no longer fitted');
  // A person's commits in a row go as one. One that has left the branch before this is not excused.
  const subjects = sh(stage, `git log --reverse --format=%s ${BRANCH}`);
  for (const subject of subjects.includes(misfit.title) ? subjects.slice(subjects.indexOf(misfit.title)) : []) {
    if (!subject.startsWith('mine-')) break;
    expected.commits.delete(subject);
  }
  await type(['drop', misfit.id]);
  return true;
}
