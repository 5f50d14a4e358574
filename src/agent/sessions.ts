// An agent's processes in one run, one after the other. Each of them is a session.

import { join } from 'node:path';
import type { Launch } from '../core/agent.js';
import type { ProcessIdentity } from '../core/process.js';
import { isSuspended } from '../process/processes.js';
import type { Display, Terminal } from '../terminal/terminal.js';
import type { AgentHost, Briefing, Conversation } from './contract.js';

/** One process of an agent, heard through all its channels. */
export interface Session {
  terminal: Terminal;
  /** Reads what nothing announces. Call it by the clock. */
  poll(): void;
  type(text: string, interrupt: boolean): void;
  lastOutput(): string;
  /** Nothing that it says counts any more, and every call is refused. */
  mute(): void;
}

export interface SessionStart {
  launch: Launch;
  briefing: Briefing;
  /** The path for a new private folder. */
  folder: string;
  display: Display;
  /** The clean-up runs when the session is replaced or stopped, once its process is gone. It does after a failed start too. */
  onClose(cleanUp: () => void): void;
}

interface Adapter<Own extends Session> {
  start(given: SessionStart): Promise<Own>;
  /** Called before the session's process is ended, and after it is gone. */
  beforeEnd?(session: Own): void;
  afterEnd?(session: Own): void;
}

export interface Sessions<Own> {
  conversation: Omit<Conversation, 'poll' | 'takeUsage'>;
  current(): Own | undefined;
}

export function manageSessions<Own extends Session>(host: AgentHost, adapter: Adapter<Own>): Sessions<Own> {
  const { supervisor, signal, processes } = host;
  const { console, log, recording } = host.display;
  let running: { session: Own; process: ProcessIdentity | undefined } | undefined;
  let changes = Promise.resolve();
  let launches = 0;
  let lastOutput = '';
  const cleanUps: (() => void)[] = [];

  async function start(launch: Launch, number: number): Promise<void> {
    const isWanted = (): boolean => number === launches && !signal.aborted;
    if (!isWanted()) return;
    const briefing = await host.brief(launch);
    const folder = join(host.folders.own, String(number));
    const display = { ...console.size(), recording, log };
    const session = await adapter.start({ launch, briefing, folder, display, onClose: (each) => cleanUps.push(each) });
    const { terminal } = session;
    running = { session, process: processes.add(terminal.pid) };
    if (!isWanted()) return session.mute();
    console.show(terminal);
    const process = running.process ?? { pid: terminal.pid, startTime: '' };
    supervisor.observe({
      type: 'agent_started',
      process,
      sessionId: briefing.sessionId,
      model: launch.model,
      resumed: briefing.resume,
    });
    void terminal.exited.then((exit) => {
      if (!isWanted()) return;
      session.mute();
      supervisor.observe({ type: 'agent_exited', ...exit, lastOutput: session.lastOutput() });
    });
  }

  async function retire(): Promise<void> {
    if (!running) return;
    const { session, process } = running;
    lastOutput = session.lastOutput();
    adapter.beforeEnd?.(session);
    const survivors = await processes.end(process);
    if (!survivors.some(({ pid }) => pid === process?.pid)) await session.terminal.exited;
    adapter.afterEnd?.(session);
    running = undefined;
  }

  function close(): void {
    for (const cleanUp of cleanUps.splice(0)) cleanUp();
  }

  function replace(next: (number: number) => Promise<void> | void): Promise<void> {
    const number = ++launches;
    running?.session.mute();
    changes = changes
      .then(retire)
      .finally(close)
      .then(() => next(number))
      .catch(supervisor.fail);
    return changes;
  }

  return {
    current: () => running?.session,
    conversation: {
      launch: (launch) => void replace((number) => start(launch, number)),
      type: (text, interrupt) => running?.session.type(text, interrupt),
      isSuspended: () => running !== undefined && isSuspended(running.session.terminal.pid),
      lastOutput: () => lastOutput,
      stop: () => replace(() => {}),
    },
  };
}
