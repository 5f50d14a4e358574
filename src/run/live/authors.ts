// Says who is at work in the user's checkout at each moment, so that their changes are told from the run's.

import { existsSync } from 'node:fs';
import type { Agent } from '../../agent/contract.js';
import type { Answer, Supervisor } from '../../core/agent.js';
import type { RunFolder } from '../../journal/folders.js';
import { watchLeftovers } from '../../runs/leftovers.js';
import { RUN_ENDED } from '../../supervisor/messages.js';
import type { Author } from '../../workspace/authorship/record.js';
import type { AuthorshipWatch, Span } from '../../workspace/authorship/watch.js';
import type { Store } from '../../workspace/store/store.js';
import type { RunInputs } from '../inputs/inputs.js';
import { trackOpenCalls } from './open-calls.js';
import type { Recorder } from './recorder.js';
import { trackUserHooks } from './user-hooks.js';

/** A process that is left after a call often ends a moment later. */
const POLL_MS = { first: 10, most: 500 };
const ENDED: Answer = { kind: 'halt', reason: RUN_ENDED };

type Hearing = Omit<Supervisor, 'judge'>;

interface LiveRun {
  agent: Agent;
  inputs: RunInputs;
  folder: RunFolder;
  workspace: string;
  recorder: Recorder;
  /** The first process of the sandbox, once there is one. */
  holder(): number | undefined;
  /** Aborts at the verdict. */
  signal: AbortSignal;
}

export interface Authors {
  /** The supervisor for the agent. It holds an answer back until all earlier changes have their author. */
  hear(machine: Hearing): Hearing;
  /** `since` is when the run began to take or inherit its baseline. */
  begin(store: Store, since: number): Promise<void>;
  /** Call it before a snapshot, so that each change in it has its author. */
  catchUp(): Promise<void>;
  /** For work of the supervisor's own that runs the project's code, or writes a list. */
  during<Value>(author: 'checks' | 'unknown' | 'run', work: () => Promise<Value>): Promise<Value>;
  /** Call it once the run's processes are gone. If it rejects, the closing takes what is left to be in doubt. */
  end(signal: AbortSignal): Promise<void>;
}

/** It does nothing until `begin`, which a run in a worktree of its own never calls. */
export function trackAuthors(context: LiveRun, fail: Supervisor['fail']): Authors {
  const { agent, inputs, folder, recorder } = context;
  const calls = trackOpenCalls();
  const hooks = trackUserHooks(agent.hooked);
  const hasLeftovers = watchLeftovers(folder, context.holder);
  // The last span is read after the verdict, which aborts the run's own signal.
  const givenUp = new AbortController();
  let watch: AuthorshipWatch | undefined;
  let ownWork: Author | undefined;
  let queue = Promise.resolve();
  let queued = 0;
  let poll: NodeJS.Timeout | undefined;

  function describeSpan(pollMs = POLL_MS.first): Span {
    clearTimeout(poll);
    const open = calls.list();
    const written = open.flatMap((reach) => reach.written);
    const isUnheard = !agent.traits.announcesCalls && ownWork === undefined;
    const runsGit = isUnheard || open.some(({ runs }) => runs === 'git');
    if (runsGit || open.some(({ runs }) => runs === 'programs')) return { author: 'run', written, runsGit };
    if (ownWork) return { author: ownWork, written, runsGit };
    const author = findAuthorBetweenCommands(open.length > 0);
    const mayEndUnheard = author === 'hooks' || (author === 'unknown' && open.length === 0 && !calls.hasBackground());
    if (mayEndUnheard && !context.signal.aborted) poll = setTimeout(lookAgain, pollMs, author, pollMs).unref();
    return { author, written, runsGit };
  }

  function findAuthorBetweenCommands(hasOpenCall: boolean): Author {
    const { agent: agentProcess } = recorder.view();
    if (hooks.mayRun(() => hasLeftovers(agentProcess, false))) return 'hooks';
    const mayBeRuns = hasOpenCall || calls.hasBackground() || hasLeftovers(agentProcess, calls.hasCalledHelper());
    return mayBeRuns ? 'unknown' : 'user';
  }

  function lookAgain(author: Author, pollMs: number): void {
    if (describeSpan(Math.min(2 * pollMs, POLL_MS.most)).author !== author) turn().catch(fail);
  }

  /** The hooks may have written before the event was heard, and so within the span that it ends. */
  function noteHooks(): void {
    const at = Date.now();
    if (watch || queued > 0) enqueue(() => watch?.noteHooks(at)).catch(fail);
  }

  /** After a failure the record has a gap, so every later step fails too. */
  function enqueue(step: () => Promise<void> | void): Promise<void> {
    queued += 1;
    queue = queue.then(step).finally(() => {
      queued -= 1;
    });
    return queue;
  }

  /** The processes are looked for before the files, so that one which writes and ends in between is not missed. */
  function turn(thorough = false): Promise<void> {
    return watch || queued > 0 ? enqueue(() => watch?.turn(describeSpan(), thorough)) : Promise.resolve();
  }

  function hear(machine: Hearing): Hearing {
    return {
      ...machine,
      observe(event): void {
        if (calls.isInterruption(event)) watch?.doubt();
        const startsHooks = hooks.observe(event.type);
        if (startsHooks) noteHooks();
        if (calls.observe(event) || startsHooks) turn().catch(fail);
        machine.observe(event);
      },
      expect(respond): number {
        const request = machine.expect((answer) => {
          const opensCall = calls.answer(request, answer);
          if (opensCall) turn().catch(fail);
          if (queued === 0) return respond(answer);
          queue
            .then(
              () => respond(opensCall && context.signal.aborted ? ENDED : answer),
              () => respond(ENDED),
            )
            .catch(fail);
        });
        return request;
      },
    };
  }

  async function begin(store: Store, since: number): Promise<void> {
    const { watchAuthorship } = await import('../../workspace/authorship/watch.js');
    const { continuation, settings } = inputs;
    const startedAt = recorder.view().started.at;
    // A setup command that has run again may have run the agent's code.
    const wasSetUp = continuation?.setsUpAgain === true && settings.setup !== undefined;
    const earlier = continuation?.start?.baseline && continuation.start.end;
    const stop = (): void => givenUp.abort();
    context.signal.addEventListener('abort', stop);
    try {
      await enqueue(async () => {
        const first = describeSpan();
        const hasStartHooks = agent.hooked.includes('prompt');
        const meanwhile: Author = first.author === 'user' && !wasSetUp && !hasStartHooks ? 'user' : 'unknown';
        const authorAt = (time: number): Author => (time < startedAt ? 'user' : meanwhile);
        watch = await watchAuthorship({ ...store, signal: givenUp.signal }, { since, earlier, authorAt, first });
      });
    } finally {
      context.signal.removeEventListener('abort', stop);
    }
  }

  return {
    hear,
    begin,
    catchUp: () => turn(true),
    async during(author, work) {
      ownWork = author;
      try {
        await turn();
        return await work();
      } finally {
        ownWork = undefined;
        // After the verdict, the processes of this work may still be alive, so its span is the last.
        if (!context.signal.aborted) await turn();
      }
    },
    async end(signal): Promise<void> {
      clearTimeout(poll);
      if (!watch) return;
      if (agent.hooked.includes('agent_exited')) watch.noteHooks(Date.now());
      if (signal.aborted) givenUp.abort();
      signal.addEventListener('abort', () => givenUp.abort());
      try {
        await enqueue(() => (existsSync(context.workspace) ? watch?.finish() : undefined));
      } finally {
        watch.close();
        watch = undefined;
      }
    },
  };
}
