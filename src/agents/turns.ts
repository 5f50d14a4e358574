// One conversation to the run, in which its agents take turns. Only one of them is alive at a time.

import { join } from 'node:path';
import type { AgentHost, Conversation, LocatedAgent } from '../agent/contract.js';
import type { AgentName } from '../core/agent-names.js';
import type { Observation } from '../core/events.js';
import { NO_USAGE } from '../core/fold.js';
import type { Usage } from '../core/result.js';
import { countTokens, sumUsage } from '../core/usage.js';
import { profileOf } from '../profiles/profiles.js';

/** From one agent's launch until another's. To its adapter, that is a whole run. */
interface Turn {
  name: AgentName;
  over: AbortController;
  usage: Usage;
  /** Set once the agent before it is gone. */
  conversation?: Conversation;
}

export function takeTurns(agents: Map<AgentName, LocatedAgent>, host: AgentHost): Conversation {
  const { supervisor } = host;
  const turns: Turn[] = [];
  let changes: Promise<void> | undefined;
  const current = (): Conversation | undefined => turns.at(-1)?.conversation;

  /** Gives the usage of all turns. */
  function count(turn: Turn, usage: Usage): Usage {
    const isUnpriced = !profileOf(turn.name).reportsCost && countTokens(usage) > 0;
    turn.usage = isUnpriced ? { ...usage, partialCostUsd: 0 } : usage;
    return sumUsage(turns.map((each) => each.usage));
  }

  function observe(turn: Turn, event: Observation): void {
    if (event.type === 'usage') supervisor.observe({ ...event, usage: count(turn, event.usage) });
    else if (!turn.over.signal.aborted) supervisor.observe(withName(event, turn.name));
    else if ('request' in event) supervisor.answer(event.request, { kind: 'halt', reason: 'Another agent goes on.' });
  }

  function connect(turn: Turn): Conversation {
    const agent = agents.get(turn.name);
    if (!agent) throw new RangeError(`the run was not set up for ${turn.name}`);
    const place = turns.indexOf(turn);
    return agent.connect({
      ...host,
      supervisor: { ...supervisor, observe: (event) => observe(turn, event) },
      folders: { ...host.folders, own: place === 0 ? host.folders.own : join(host.folders.own, `turn-${place}`) },
      // What a resumed conversation used before this moment has been counted.
      startedAt: place === 0 ? host.startedAt : Date.now(),
      signal: AbortSignal.any([host.signal, turn.over.signal]),
    });
  }

  function takeUsage(turn: Turn | undefined): Usage | undefined {
    const usage = turn?.conversation?.takeUsage();
    return turn && usage && count(turn, usage);
  }

  async function retire(turn: Turn): Promise<void> {
    await turn.conversation?.stop();
    // After the verdict the run no longer listens, and takes the usage itself.
    const usage = host.signal.aborted ? undefined : takeUsage(turn);
    if (usage) supervisor.observe({ type: 'usage', usage });
  }

  /** Stopping one agent ends every process with the agent's mark, so the next must not start before that is done. */
  function inOrder(change: () => Promise<void> | void): void {
    changes = (changes ?? Promise.resolve()).then(change).catch(supervisor.fail);
  }

  function turnOf(name: AgentName): Turn {
    const last = turns.at(-1);
    if (last?.name === name) return last;
    const turn = { name, over: new AbortController(), usage: NO_USAGE };
    turns.push(turn);
    last?.over.abort();
    if (last) inOrder(() => retire(last));
    return turn;
  }

  return {
    launch(launch): void {
      const turn = turnOf(launch.agent);
      function start(): void {
        if (turn.over.signal.aborted || host.signal.aborted) return;
        turn.conversation ??= connect(turn);
        turn.conversation.launch(launch);
      }
      if (changes) inOrder(start);
      else start();
    },
    type: (text, interrupt) =>
      changes ? inOrder(() => current()?.type(text, interrupt)) : current()?.type(text, interrupt),
    poll: () => current()?.poll(),
    isSuspended: () => current()?.isSuspended() ?? false,
    takeUsage: () => turns.map(takeUsage).findLast(Boolean),
    lastOutput: () => turns.findLast(({ conversation }) => conversation)?.conversation?.lastOutput() ?? '',
    async stop(): Promise<void> {
      if (changes) await changes;
      await current()?.stop();
    },
  };
}

function withName(event: Observation, name: AgentName): Observation {
  return event.type === 'agent_started' || event.type === 'agent_exited' ? { ...event, name } : event;
}
