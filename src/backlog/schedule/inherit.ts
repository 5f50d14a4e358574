// What a backlog takes over from the nights before it. Git has been asked already, so this only concludes.
import { NO_USAGE } from '../../core/fold.js';
import { keyOfText } from '../lists/key.js';
import { startOrder } from '../lists/order.js';
import type { Task } from '../task.js';
import type { Inheritance, InheritedTask, MergedWork } from './events.js';
import { hasMoved, type Keyed, matchTasks } from './match.js';
import type { Holding } from './past.js';
import type { BacklogState, TaskState } from './state.js';

/** A task that fails every night must not make every journal longer. */
const MOST_RUNS = 20;

export interface Whereabouts extends Holding {
  /** The commit at which the new tasks start does not have this work. */
  isAbsent: boolean;
}

/** All ids are those of the earlier backlog. */
export interface Findings {
  earlier?: BacklogState;
  base: string;
  baseBranch?: string;
  /** The earlier backlog's tasks on the branch, in order. Empty unless that branch is taken over. */
  line: MergedWork[];
  /** Where the work of its other tasks is. */
  found: ReadonlyMap<string, Whereabouts>;
  /** Its tasks whose work someone has taken back. */
  reverted: ReadonlySet<string>;
  /** Its tasks that are off the branch, and whose accepted commits git no longer has. */
  collected: ReadonlySet<string>;
  /** Tasks of this list that only a commit's trailer tells of. */
  named: (Keyed & Whereabouts)[];
}

export interface Night {
  /** The list's tasks, and after them those that are carried along. */
  tasks: Task[];
  inheritance: Inheritance;
  /** The id that each earlier task has now, by the one that it had. */
  ids: Map<string, string>;
  /** The open tasks that are settled by what was done under another heading. */
  moved: string[];
}

interface Standing {
  task: Task;
  state: InheritedTask['state'];
}

export function inherit(listed: Task[], findings: Findings): Night {
  const { earlier, base, baseBranch, line, found } = findings;
  const onLine = new Map(line.map((work) => [work.task, work]));
  const entries = earlier?.tasks.flat() ?? [];
  const matches = matchTasks(listed, listMemories(entries, onLine, findings, listed));
  const ids = new Map([...matches].map(([id, { entry }]) => [entry.task.id, id]));
  const stillListed = new Set(ids.keys());
  const open = new Set(listed.filter(({ done }) => !done).map(({ id }) => id));
  const stillDropped = new Set(
    [...matches].flatMap(([id, { entry }]) =>
      entry.phase === 'dropped' && open.has(id) && !found.has(entry.task.id) ? entry.task.id : [],
    ),
  );
  const carried = entries.filter(
    (entry) => !stillListed.has(entry.task.id) && (onLine.has(entry.task.id) || isWorthRemembering(entry, findings)),
  );
  const taken = new Set(listed.map(({ id }) => id));
  for (const { task } of carried) ids.set(task.id, takeId(task, earlier?.started.backlogId ?? '', taken));

  function standingOf(task: Task, entry: TaskState): Standing {
    const { id, needs, text, settings } = entry.task;
    const [work, where] = [onLine.get(id), found.get(id)];
    const past = pastOf(entry);
    const settledIn = entry.settledIn ?? earlier?.started.backlogId;
    if (work) {
      // Its commit builds on what it needed then, whatever the list says now.
      const built = needs.flatMap((need) => (onLine.has(need) && ids.get(need)) || []);
      const own = task.done ? { text, settings } : {};
      return {
        task: { ...task, ...own, needs: built, done: false },
        state: { ...past, ...mergedAs(work, entry), settledIn },
      };
    }
    if (where) return doneAt(task, where, past);
    if (task.done) return { task, state: {} };
    const { phase, droppedWith = id, blocksNothing, isRevising, unrevised, digest, trouble } = entry;
    const accepted = phase === 'merged' || findings.collected.has(id) ? undefined : entry.accepted;
    if (phase === 'dropped' && (droppedWith === id || stillDropped.has(droppedWith))) {
      return { task, state: { ...past, phase, droppedWith: ids.get(droppedWith), accepted, blocksNothing, settledIn } };
    }
    const unsettled = unrevised && { unrevised, digest, trouble };
    if (accepted && phase !== 'dropped') return { task, state: { ...past, accepted, isRevising, ...unsettled } };
    const hasTried = phase === 'failed' || phase === 'escalated';
    // Runs whose work is gone or taken back must not be mistaken for this night's.
    const runs = phase === 'merged' || phase === 'done' ? [] : past.runs;
    return { task, state: { ...past, runs, notes: [], olderNotes: undefined, ...(hasTried && { trouble }) } };
  }

  const remembered = listed.map((task) => {
    const entry = matches.get(task.id)?.entry;
    return entry ? standingOf(task, entry) : { task, state: {} };
  });
  // Trailers settle the tasks of which no journal knows that they were merged.
  const unsettled = remembered.filter(({ state }) => !state.merged && !state.held).map(({ task }) => task);
  const named = matchTasks(unsettled, findings.named, listed);
  const settled = remembered.map((standing) => withNamed(standing, named.get(standing.task.id)));
  const moved = settled.flatMap(({ task, state }) => {
    const memory = named.get(task.id) ?? matches.get(task.id);
    return memory && state.phase && open.has(task.id) && hasMoved(task, memory) ? task.id : [];
  });
  const standings = [
    ...keepOrder(listed, settled),
    ...carried.map((entry) => standingOf(carry(entry, ids, onLine, findings), entry)),
  ];
  const inheritance: Inheritance = {
    type: 'inherited',
    from: earlier?.started.backlogId,
    base,
    baseBranch,
    line: line.flatMap(({ task }) => ids.get(task) ?? []),
    fixed: line.length > 0 ? [...(earlier?.fixed ?? [])] : [],
    tasks: standings.flatMap(({ task, state }) => (Object.keys(state).length > 0 ? { id: task.id, state } : [])),
  };
  return { tasks: standings.map(({ task }) => task), inheritance, ids, moved };
}

/** The backlog's line as the merge queue reported it. */
export function worksOnLine({ line, tasks }: BacklogState): MergedWork[] {
  const entries = tasks.flat();
  return line.flatMap((place) => {
    const { task, merged, accepted } = entries[place] as TaskState;
    if (!merged) return [];
    return {
      task: task.id,
      ...merged,
      ...(merged.commit && { commits: accepted?.commits, isChecked: accepted?.isChecked }),
    };
  });
}

function keyOfTask({ key, text, isByHand, isCarried }: Task): string | undefined {
  return isByHand || isCarried || text === '' ? key : (key ?? keyOfText(text));
}

/** A journal without keys has a story's notes and a task's subtasks in other words. So the id and the words before those decide. */
function keyOfSameRow({ key, text }: Task, listed: Task | undefined): string | undefined {
  const [opening = '', rest] = text.split(/\n\n(?:Notes|Details|Steps):\n/);
  return key === undefined && rest !== undefined && listed?.text.startsWith(opening) ? listed.key : undefined;
}

/** Finished work comes first, for a text that the earlier list had twice. */
function listMemories(
  entries: TaskState[],
  onLine: Map<string, MergedWork>,
  { earlier, found, reverted }: Findings,
  listed: Task[],
): (Keyed & { entry: TaskState })[] {
  const rows = new Map(earlier?.started.list.endsWith('.json') ? listed.map((task) => [task.id, task]) : []);
  const isFinished = ({ task }: TaskState): boolean => onLine.has(task.id) || found.has(task.id);
  return [...entries.filter(isFinished), ...entries.filter((entry) => !isFinished(entry))].flatMap((entry) => {
    const { id } = entry.task;
    const key = keyOfSameRow(entry.task, rows.get(id)) ?? keyOfTask(entry.task);
    return key === undefined || (reverted.has(id) && onLine.has(id)) ? [] : { key, id, entry };
  });
}

/** A task may come back to the list. Git cannot tell then that it was dropped, or merged without its trailer. */
function isWorthRemembering({ task, phase, droppedWith }: TaskState, { found }: Findings): boolean {
  const where = found.get(task.id);
  if (task.isByHand) return false;
  return where ? !where.isNamed || where.isAbsent : phase === 'dropped' && droppedWith === task.id;
}

function takeId({ id, isByHand, isCarried }: Task, backlogId: string, taken: Set<string>): string {
  const wanted = isByHand || isCarried ? id : `${id}@${backlogId.slice(0, 6)}`;
  let free = wanted;
  for (let count = 2; taken.has(free); count++) free = `${wanted}-${count}`;
  taken.add(free);
  return free;
}

function carry(
  { task }: TaskState,
  ids: Map<string, string>,
  onLine: Map<string, MergedWork>,
  { reverted }: Findings,
): Task {
  // A reverted commit stays on the branch, but no longer stands for its task.
  const key = reverted.has(task.id) ? undefined : keyOfTask(task);
  const settings = onLine.has(task.id) ? task.settings : undefined;
  return { ...task, id: ids.get(task.id) ?? task.id, key, settings, needs: [], isCarried: true };
}

/** The earlier runs cost this backlog nothing, and had other terms than its own. */
function pastOf({ runs, replies, heard, notes, olderNotes }: TaskState): InheritedTask['state'] {
  const earlier = runs.filter(({ began }) => began).slice(-MOST_RUNS);
  return {
    runs: earlier.map((run) => ({ ...run, usage: NO_USAGE, maxCost: null, endedAt: run.startedAt, revision: -1 })),
    replies,
    heard,
    notes,
    olderNotes,
  };
}

function mergedAs({ runId, commit, commits, isChecked = false }: MergedWork, entry: TaskState): InheritedTask['state'] {
  const { accepted, digest, unrevised, trouble, blocksNothing } = entry;
  const landed = commit && { ...accepted, runId, commits: commits ?? [commit], hasLanded: true, isChecked };
  return {
    phase: 'merged',
    merged: { runId, commit },
    accepted: landed || accepted,
    digest,
    unrevised,
    trouble,
    blocksNothing,
  };
}

function doneAt(task: Task, { isAbsent, ...held }: Whereabouts, past: InheritedTask['state']): Standing {
  const doneBecause = `its work is in ${held.branch}${isAbsent ? ', but not on this branch' : ''}`;
  return {
    task: { ...task, done: true },
    state: { ...past, phase: 'done', ...(!task.done && { doneBecause }), held, blocksNothing: task.done || !isAbsent },
  };
}

function withNamed(standing: Standing, match: (Keyed & Whereabouts) | undefined): Standing {
  if (!match) return standing;
  const { key, id, ...where } = match;
  return doneAt(standing.task, where, {});
}

/** In a chain, a task that is done no longer holds the next one back, so that one waits for what the done one needed. */
function keepOrder(listed: Task[], standings: Standing[]): Standing[] {
  const isThere = new Set(
    standings
      .filter(({ state }) => state.phase === 'merged' || (state.phase === 'done' && state.blocksNothing))
      .map(({ task }) => task.id),
  );
  const behind = new Map<string, string[]>();
  const reach = (need: string): string[] => behind.get(need) ?? [need];
  for (const { id, needs, done } of startOrder(listed)) {
    if (isThere.has(id) && !done) behind.set(id, [...new Set(needs.flatMap(reach))]);
  }
  const open = new Set(standings.filter(({ task, state }) => !task.done && !state.phase).map(({ task }) => task.id));
  return standings.map(({ task, state }) => {
    if (isThere.has(task.id)) return { task, state };
    const more = task.needs.flatMap(reach).filter((id) => open.has(id));
    return { task: { ...task, needs: [...new Set([...task.needs, ...more])] }, state };
  });
}
