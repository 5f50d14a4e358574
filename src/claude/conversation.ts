import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { AgentHost, Conversation } from '../agent/contract.js';
import type { Launch } from '../core/agent.js';
import { warnOfCredits } from '../core/credits.js';
import { NO_USAGE } from '../core/fold.js';
import type { ProcessIdentity } from '../core/process.js';
import type { Usage } from '../core/result.js';
import type { Settings } from '../core/settings.js';
import { isSuspended } from '../process/processes.js';
import { type Account, accountEnvironment } from './account.js';
import type { Executable } from './executable.js';
import { readLastOutput, showsCredits } from './screen/output.js';
import { type Session, startSession } from './session.js';
import { watchForCost } from './transcript/cost.js';
import { createTranscript } from './transcript/transcript.js';

const NO_COST =
  'Claude Code reports no cost, so --max-cost is not being kept. Managed settings may replace its status line.';
/** The agent may have written to CLAUDE.md or to its memory, and a reviewer must take no instructions from it. */
const WITHOUT_MEMORY = { CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1', CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' };

interface Installation {
  executable: Executable;
  settings: Settings;
  account: Account;
}

interface Running {
  session: Session;
  process: ProcessIdentity | undefined;
}

/** Claude Code through all its restarts in one run. Each of its processes is a session. */
export function createConversation({ executable, settings, account }: Installation, host: AgentHost): Conversation {
  const { supervisor, signal, processes } = host;
  const { console, log, recording } = host.display;
  const transcript = createTranscript(host.startedAt);
  const isCostOverdue = watchForCost();
  let running: Running | undefined;
  let changes = Promise.resolve();
  let launches = 0;
  let earlierCost: number | null = null;
  let reported = NO_USAGE;
  let lastOutput = '';
  let usedCredits = false;

  async function start(launch: Launch, number: number): Promise<void> {
    const isWanted = (): boolean => number === launches && !signal.aborted;
    if (!isWanted()) return;
    const briefing = await host.brief(launch);
    const session = await startSession({
      ...briefing,
      supervisor,
      executable,
      transcript,
      settings,
      account,
      workspace: host.workspace,
      env: { ...accountEnvironment(account, host.env, host.folders.state), ...(launch.isReviewer && WITHOUT_MEMORY) },
      markingLine: processes.markingLine,
      folder: join(host.folders.own, String(number)),
      display: { ...console.size(), recording, log },
      sandbox: host.sandbox,
      interactive: host.interactive,
      extractPatterns: host.extractPatterns,
      personIsTyping: console.personIsTyping,
      catchUp: poll,
      model: launch.model,
      reduced: launch.reduced,
    });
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
      supervisor.observe({ type: 'agent_exited', ...exit, lastOutput: readLastOutput(terminal.view()) });
    });
  }

  async function retire(): Promise<void> {
    if (!running) return;
    const { session, process } = running;
    lastOutput = readLastOutput(session.terminal.view());
    noteCredits();
    const survivors = await processes.end(process);
    if (!survivors.some(({ pid }) => pid === process?.pid)) await session.terminal.exited;
    transcript.read();
    earlierCost = cost();
    running = undefined;
    session.close();
  }

  function cost(): number | null {
    const spent = running?.session.cost() ?? null;
    return spent === null ? earlierCost : Number(((earlierCost ?? 0) + spent).toFixed(6));
  }

  function noteCredits(): void {
    usedCredits ||= running !== undefined && showsCredits(running.session.terminal.view());
  }

  function takeUsage(): Usage | undefined {
    const usage = { ...transcript.usage(), costUsd: cost(), ...(usedCredits && { usedCredits }) };
    if (isDeepStrictEqual(usage, reported)) return undefined;
    reported = usage;
    return usage;
  }

  function poll(): void {
    if (signal.aborted) return;
    running?.session.poll();
    noteCredits();
    const wasWarned = reported.usedCredits;
    const usage = signal.aborted ? undefined : takeUsage();
    if (usage && !wasWarned) for (const text of warnOfCredits(usage)) supervisor.observe({ type: 'warning', text });
    if (usage) supervisor.observe({ type: 'usage', usage });
    if (settings.maxCost !== undefined && isCostOverdue(reported))
      supervisor.observe({ type: 'warning', text: NO_COST });
  }

  function replace(next: () => Promise<void> | void): void {
    running?.session.mute();
    changes = changes.then(retire).then(next).catch(supervisor.fail);
  }

  return {
    launch(launch): void {
      const number = ++launches;
      replace(() => start(launch, number));
    },
    type: (text, interrupt) => running?.session.type(text, interrupt),
    poll,
    isSuspended: () => running !== undefined && isSuspended(running.session.terminal.pid),
    takeUsage,
    lastOutput: () => lastOutput,
    async stop(): Promise<void> {
      replace(() => {});
      await changes;
    },
  };
}
