import { isRefusalOfHook } from '../../core/hook-refusal.js';
import { plural } from '../../core/text.js';
import type { EventOf, Next, Stamped } from '../schedule/events.js';
import { type BacklogState, taskOf } from '../schedule/state.js';
import { describeBudget, describeSetAside } from './phrases.js';

const NEXT: Record<Exclude<Next, 'merge'>, string> = {
  continue: 'will go on',
  retry: 'will be tried again',
  failed: 'failed',
  escalated: 'needs a person',
  unchanged: 'is unchanged',
  dropped: 'is dropped',
};

/** A line for a person who follows the backlog, or undefined. It holds untrusted text. */
export function describeBacklogEvent(event: Stamped, state: BacklogState): string | undefined {
  switch (event.type) {
    case 'took_over':
      return state.asked.length > 0 ? undefined : describeStart(state);
    case 'rehearsing':
      return `Rehearsal: ${event.doing}`;
    case 'rehearsed':
      return event.fault
        ? `${event.fault.cause} No task starts.`
        : ['The rehearsal is over.', ...event.warnings].join(' ');
    case 'job_started':
      return `${event.task} ${taskOf(state, event.task).continues ? 'goes on' : 'started'} as run ${event.runId}: ${taskOf(state, event.task).task.title}`;
    case 'progress':
      return event.held[0]
        ? `${event.task} waits for \`chaperone approve ${event.runId}\` or \`deny\`: ${event.held[0].call}`
        : event.holdUp;
    case 'job_ended':
      return describeEnding(event);
    case 'merged':
      return `${event.task} merged${event.commit === null ? ', and the branch held its change already' : ` as ${event.commit.slice(0, 8)}`}`;
    case 'published':
      return `${state.started.branch} is rebuilt`;
    case 'refused':
      return `A request was refused: ${event.why}`;
    case 'batch_split':
      return 'A batch did not land together, and is split';
    case 'set_back':
      return describeSetback(event);
    case 'limit_reached':
      return `The usage limit is reached. The backlog waits until ${new Date(event.until).toISOString()}`;
    case 'agent_set_aside':
      return describeSetAside(event);
    case 'may_sleep':
      return `Warning: ${event.why}`;
    case 'halted':
      return `${event.why} No further task starts.`;
    case 'rehearsal_given_up':
    case 'merge_given_up':
      return state.halt?.cause === 'stopped' ? undefined : event.why;
    default:
      return undefined;
  }
}

function describeStart({ started, tasks, limits }: BacklogState): string {
  const left = tasks.flat().filter(({ phase }) => phase === 'waiting' || phase === 'working').length;
  const budget = describeBudget(limits) ? `a budget of ${describeBudget(limits)}` : 'no budget';
  return `Backlog ${started.backlogId}: ${plural(left, 'task')} to do, ${limits.jobs} at a time, ${budget}, into ${started.branch}`;
}

function describeEnding({ task, ending, next }: EventOf<'job_ended'>): string {
  if (ending.kind === 'lost') return `${task} ${NEXT[next === 'merge' ? 'continue' : next]}: ${ending.why}`;
  if (next === 'escalated' && ending.digest.question) return `${task} asks: ${ending.digest.question}`;
  if (next === 'unchanged') return `${task} changed nothing, and the checks pass`;
  return next === 'merge'
    ? `${task} passed: ${ending.digest.evidence}`
    : `${task} ${NEXT[next]}: ${ending.digest.summary}`;
}

function describeSetback({ task, setback: { conflicts, failures }, next }: EventOf<'set_back'>): string {
  const problem =
    conflicts.length > 0
      ? `conflicts with the branch in ${conflicts.slice(0, 3).join(', ')}`
      : failures.every(isRefusalOfHook)
        ? `is refused by the ${failures.map(({ command }) => command).join(', ')}`
        : `fails ${failures.map(({ command }) => command).join(', ')} together with the branch`;
  return `${task} ${problem}, and ${next === 'continue' || next === 'merge' ? 'goes back to its agent' : NEXT[next]}`;
}
