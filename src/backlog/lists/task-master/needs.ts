// A task is done whole, so what its subtasks wait for, and what waits for them, is a matter between tasks.
import type { Need, Skip } from '../item.js';
import type { Step, TaskRow } from './rows.js';

export interface Index {
  tasks: Set<string>;
  steps: Map<string, { step: Step; task: TaskRow; position: number }>;
}

export interface Waits {
  needs: Need[];
  skip?: Skip;
  /** What the order of its steps does not tell the agent. */
  remarks: string[];
  warnings: string[];
}

export function indexOf(tasks: TaskRow[]): Index {
  const steps = tasks.flatMap((task) => task.steps.map((step, position) => ({ step, task, position })));
  return { tasks: new Set(tasks.map(({ id }) => id)), steps: new Map(steps.map((entry) => [entry.step.id, entry])) };
}

export function waitsOf(task: TaskRow, index: Index): Waits {
  const waits: Waits = { needs: [], remarks: [], warnings: [] };
  if (task.state !== 'open') return waits;
  for (const need of task.needs) {
    if (need.id === task.id) waits.needs.push(need);
    else addNeed(waits, task, need, index);
  }
  for (const [position, step] of task.steps.entries()) {
    for (const { id } of step.needs) {
      // In a subtask, a bare number names a sibling if there is one.
      const sibling = index.steps.get(id.includes('.') ? id : `${task.id}.${id}`);
      if (sibling?.task !== task || sibling.step === step) {
        addNeed(waits, task, { id, why: `its subtask ${step.id} depends on it` }, index);
      } else if (sibling.step.state !== 'done' && (sibling.position > position || sibling.step.state !== 'open')) {
        waits.remarks.push(`The step "${step.title}" depends on the step "${sibling.step.title}".`);
      }
    }
  }
  return waits;
}

function addNeed(waits: Waits, task: TaskRow, need: Need, { tasks, steps }: Index): void {
  const found = tasks.has(need.id) ? undefined : steps.get(need.id);
  const owner = found?.task.id ?? (tasks.has(need.id) ? need.id : need.id.replace(/\.\d+$/, ''));
  if (owner === task.id) return;
  const state = found?.task.state === 'done' ? 'open' : (found?.step.state ?? 'open');
  if (state === 'done') return;
  if (state === 'open') {
    waits.needs.push(owner === need.id ? need : { id: owner, why: `it depends on ${need.id}, a subtask of that one` });
  } else if (state.holdsUp) waits.skip ??= { reason: `waits for ${need.id}, which ${state.reason}`, holdsUp: true };
  else waits.warnings.push(`${task.id} depends on ${need.id}, which ${state.reason}. It starts without that.`);
}
