import { TASKS, type Task, type Tasks } from './project.js';

/** What projects call each task in package.json or a Makefile, likeliest first. */
export const USUAL_NAMES: Record<Task, string[]> = {
  smoke: ['smoke', 'test:smoke', 'test-smoke'],
  test: ['test', 'tests', 'test:run', 'test:once', 'test:ci', 'test:unit', 'check'],
  lint: ['lint:check', 'lint', 'lint:ci'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'tsc', 'types'],
  format: ['format', 'fmt'],
  build: ['build', 'all'],
  e2e: ['test:e2e', 'e2e', 'test-e2e'],
  integration: ['test:integration', 'integration', 'test-integration'],
};

/** `commandFor` gives nothing for a name that the project lacks, or that will not do for the task. */
export function pickTasks(commandFor: (name: string, task: Task) => string | undefined): Tasks {
  const tasks: Tasks = {};
  for (const task of TASKS) {
    const [command] = USUAL_NAMES[task].flatMap((name) => commandFor(name, task) ?? []);
    if (command !== undefined) tasks[task] = command;
  }
  return tasks;
}
