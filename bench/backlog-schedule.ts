// Takes a list of so many tasks through the scheduler and the journal, with no agent and no git. Prints what it took.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jobOf } from '../src/backlog/job.js';
import { appendEvents } from '../src/backlog/journal.js';
import { readList } from '../src/backlog/lists/read.js';
import { readBacklogResult } from '../src/backlog/query.js';
import { BACKLOG_FORMAT } from '../src/backlog/schedule/events.js';
import { type BacklogState, taskOf } from '../src/backlog/schedule/state.js';
import { type Effect, type Observation, step } from '../src/backlog/schedule/step.js';
import { backlogFolder, readBacklog } from '../src/backlog/store.js';
import { NO_USAGE } from '../src/core/fold.js';
import { ownIdentity } from '../src/runs/claim.js';
import { keepHeapSmall } from '../src/system/heap.js';
import type { Scheduled } from './backlog/speed.js';

const count = Number(process.argv[2]);
const folder = backlogFolder(mkdtempSync(join(tmpdir(), 'chaperone-bench-')), 'bench');
const coordinator = ownIdentity();
let merges = 0;

function answer(effect: Effect, state: BacklogState): Observation[] {
  if (effect.type === 'rehearse') return [{ type: 'rehearsed', excused: [], warnings: [] }];
  if (effect.type === 'release') return [{ type: 'released', task: effect.task }];
  if (effect.type === 'merge') {
    if (++merges % 20 === 0) return [{ type: 'not_landed', setback: { conflicts: ['file'], failures: [] } }];
    const works = effect.tasks.map((task) => ({
      task,
      runId: taskOf(state, task).runs.at(-1)?.runId ?? '',
      commit: 'c'.repeat(40),
    }));
    return [{ type: 'landed', works }];
  }
  if (effect.type !== 'run') return [];
  const run = {
    task: effect.task,
    runId: jobOf(state, effect.task, 'tip').runId,
    usage: { ...NO_USAGE, costUsd: 0.1 },
  };
  const digest = {
    summary: 'It passed.',
    evidence: 'Proven',
    detail: '',
    agentReport: 'Done.',
    deferred: [],
    nextStep: null,
  };
  return [
    { type: 'progress', ...run, doing: 'working', held: [] },
    {
      type: 'job_ended',
      ...run,
      ending: { kind: 'ended', digest: { ...digest, reason: 'verified' }, work: 'work', resetAt: null },
    },
  ];
}

function begin(): void {
  const lineOf = (id: number): string =>
    `- [ ] Task ${id}${id > 20 ? ` (depends on ${id - 10}, ${Math.floor(id / 2)})` : ''}\n`;
  const { tasks } = readList({
    name: 'TODO.md',
    bytes: Buffer.from(Array.from({ length: count }, (_, index) => lineOf(index + 1)).join('')),
  });
  mkdirSync(folder.dir, { recursive: true });
  appendEvents(folder, [
    {
      ...({ type: 'started', at: Date.now(), format: BACKLOG_FORMAT, version: '', backlogId: folder.id } as const),
      ...{ project: '/', list: 'TODO.md', introduction: '', branch: 'night', baseCommit: '', tasks, coordinator },
      ...{ flags: {}, settingsFiles: [], pinned: {}, warnings: [] },
      limits: { jobs: 8, attempts: 1, mergeBatch: 1, maxTotalCost: null },
    },
  ]);
}

function schedule(): void {
  let state = readBacklog(folder);
  const queue: Observation[] = [{ type: 'taking_over', coordinator, found: [], toStop: false }];
  for (let observation = queue.shift(); observation; observation = queue.shift()) {
    const next = step(state, observation, Date.now());
    appendEvents(folder, next.events);
    state = next.state;
    queue.push(...next.effects.flatMap((effect) => answer(effect, next.state)));
  }
}

keepHeapSmall();
try {
  const start = performance.now();
  begin();
  schedule();
  const { merged } = readBacklogResult(folder).counts;
  if (merged !== count) throw new Error(`${merged} of ${count} were merged`);
  const figures: Scheduled = {
    seconds: (performance.now() - start) / 1000,
    peakMb: process.resourceUsage().maxRSS / 1024,
  };
  console.log(JSON.stringify(figures));
} finally {
  rmSync(folder.state, { recursive: true });
}
