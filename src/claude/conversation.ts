import { isDeepStrictEqual } from 'node:util';
import type { AgentHost, Conversation } from '../agent/contract.js';
import { manageSessions, type SessionStart } from '../agent/sessions.js';
import { warnOfCredits } from '../core/credits.js';
import { NO_USAGE } from '../core/fold.js';
import type { Usage } from '../core/result.js';
import type { Settings } from '../core/settings.js';
import { type Account, accountEnvironment } from './account.js';
import type { Executable } from './executable.js';
import { showsCredits } from './screen/output.js';
import { type ClaudeSession, startSession } from './session.js';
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

/** Claude Code through all its restarts in one run. */
export function createConversation({ executable, settings, account }: Installation, host: AgentHost): Conversation {
  const { supervisor, signal } = host;
  const transcript = createTranscript(host.startedAt);
  const isCostOverdue = watchForCost();
  const { conversation, current } = manageSessions(host, { start, beforeEnd: noteCredits, afterEnd: noteCost });
  let earlierCost: number | null = null;
  let reported = NO_USAGE;
  let usedCredits = false;

  function start({ launch, briefing, folder, display, onClose }: SessionStart): Promise<ClaudeSession> {
    return startSession({
      ...briefing,
      supervisor,
      executable,
      transcript,
      settings,
      account,
      workspace: host.workspace,
      env: { ...accountEnvironment(account, host.env, host.folders.state), ...(launch.isReviewer && WITHOUT_MEMORY) },
      markingLine: host.processes.markingLine,
      folder,
      display,
      onClose,
      sandbox: host.sandbox,
      interactive: host.interactive,
      extractPatterns: host.extractPatterns,
      personIsTyping: host.display.console.personIsTyping,
      catchUp: poll,
      model: launch.model,
      reduced: launch.reduced,
    });
  }

  function noteCost(): void {
    transcript.read();
    earlierCost = cost();
  }

  function cost(): number | null {
    const spent = current()?.cost() ?? null;
    return spent === null ? earlierCost : Number(((earlierCost ?? 0) + spent).toFixed(6));
  }

  function noteCredits(): void {
    const session = current();
    usedCredits ||= session !== undefined && showsCredits(session.terminal.view());
  }

  function takeUsage(): Usage | undefined {
    const usage = { ...transcript.usage(), costUsd: cost(), ...(usedCredits && { usedCredits }) };
    if (isDeepStrictEqual(usage, reported)) return undefined;
    reported = usage;
    return usage;
  }

  function poll(): void {
    if (signal.aborted) return;
    current()?.poll();
    noteCredits();
    const wasWarned = reported.usedCredits;
    const usage = signal.aborted ? undefined : takeUsage();
    if (usage && !wasWarned) for (const text of warnOfCredits(usage)) supervisor.observe({ type: 'warning', text });
    if (usage) supervisor.observe({ type: 'usage', usage });
    if (settings.maxCost !== undefined && isCostOverdue(reported))
      supervisor.observe({ type: 'warning', text: NO_COST });
  }

  return { ...conversation, poll, takeUsage };
}
