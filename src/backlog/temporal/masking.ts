// Temporal stores what it carries, so a worker's agent gets a person's text masked. A worker puts no value back: its own
// may differ, and whoever reaches the queue could then have any of its secrets handed to an agent.
import { createMask, type Mask } from '../../core/mask.js';
import { listSome } from '../../report/phrases.js';
import { readQuoted } from '../../secrets/quoted.js';
import type { Job } from '../executor.js';
import type { Task } from '../task.js';
import type { OpenedBacklog } from '../terms.js';

const CURE = 'Name the variable or the file in place of the value, or give --not-secret NAME if it is no secret.';

export function maskJob(job: Job, { quoted, terms }: OpenedBacklog): Job {
  // A resume may have declared one to be no secret.
  const notSecret = Object.values(terms)[0]?.settings.notSecret ?? [];
  const values = readQuoted(quoted).flatMap(({ name, value }) => (notSecret.includes(name) ? [] : value));
  const mask = createMask({}, values);
  return { ...job, prompt: mask(job.prompt), message: job.message && mask(job.message) };
}

export function warnOfMaskedTasks(
  { introduction, tasks }: { introduction: string; tasks: Pick<Task, 'id' | 'text' | 'done'>[] },
  mask: Mask,
): string[] {
  const ids = tasks.filter(({ text, done }) => !done && mask(text) !== text).map(({ id }) => id);
  const altered = [
    mask(introduction) !== introduction && "the list's introduction, which every task gets",
    ids.length > 0 && `${ids.length === 1 ? 'task' : 'tasks'} ${listSome(ids, 20, String).join(', ')}`,
  ].filter((part) => part !== false);
  return altered.length === 0 ? [] : [`${describeMasked(altered.join(', and in '))} ${CURE}`];
}

export function warnOfMaskedReply(text: string, mask: Mask): string[] {
  return mask(text) === text ? [] : [describeMasked('your reply')];
}

function describeMasked(where: string): string {
  return `No secret goes through Temporal, so a worker's agent reads [masked] in ${where}.`;
}
