// The turns of one thread: starts them, and tells the supervisor of each reply's results and of each turn's end.

import { agentOf } from '../agent/calls.js';
import type { Link } from '../agent/link.js';
import type { Answer } from '../core/agent.js';
import { describeCall } from '../core/call.js';
import type { Observation } from '../core/events.js';
import { asFields, asText, type Fields } from '../core/fields.js';
import { clip } from '../core/text.js';
import { faultOf } from './faults.js';
import { isUnderWay, type Ledger } from './ledger.js';
import { type Rpc, RpcError, tryAsking } from './rpc.js';
import type { Thread } from './thread.js';

type Background = Extract<Observation, { type: 'stop' }>['background'];

export interface Turns {
  /** Gives the agent a prompt. `interrupt` ends the present turn first. */
  say(text: string, interrupt: boolean): void;
  /** Adds a text to the turn that this agent is in. */
  slipIn(agent: string, text: string): Promise<void>;
  /** What the agent is still to be told. It goes with the answer to its next call. */
  takeAdvice(agent: string): string | undefined;
  onNotification(method: string, params: Fields): void;
  /** For the hook before each request to the model, which waits for this. */
  beforeRequest(payload: Fields): Promise<void>;
}

interface Site {
  link: Link;
  rpc: Rpc;
  ledger: Ledger;
  thread: Thread;
  /** Shows what the agent is told. */
  onTold(text: string): void;
}

export function driveTurns({ link, rpc, ledger, thread, onTold }: Site): Turns {
  /** By thread, the turn that is under way. */
  const running = new Map<string, string>();
  /** By thread, the turn in which the model was last asked. */
  const asked = new Map<unknown, unknown>();
  /** By agent, what it is still to be told. */
  const advice = new Map<string, string>();
  let said = Promise.resolve();
  let onTurnEnded: (() => void) | undefined;
  /** What the agent has said since its last calls. A text that reaches it late can make it speak twice. */
  let messages: string[] = [];
  let rateLimits: Fields = {};
  let awaitsBackground = false;

  const request = (observe: (request: number) => Observation): Promise<Answer> =>
    new Promise((resolve) => link.observe(observe(link.expect(resolve))));

  async function startTurn(text: string): Promise<void> {
    [messages, rateLimits, awaitsBackground] = [[], {}, false];
    onTold(text);
    const input = [{ type: 'text', text }];
    const started = await tryAsking(rpc, 'turn/start', {
      threadId: thread.id,
      environments: thread.environments,
      input,
    });
    if (started instanceof RpcError)
      link.observe(faultOf({ message: started.message, codexErrorInfo: 'badRequest' }, {}));
  }

  async function interruptTurn(): Promise<void> {
    const turnId = running.get(thread.id);
    if (turnId === undefined) return;
    const ended = new Promise<void>((resolve) => {
      onTurnEnded = resolve;
    });
    // The turn may have ended just now.
    await tryAsking(rpc, 'turn/interrupt', { threadId: thread.id, turnId });
    await ended;
  }

  function say(text: string, interrupt: boolean): void {
    const earlier = said;
    said = (async () => {
      await earlier;
      if (interrupt) await interruptTurn();
      const answer = await request((request) => ({ type: 'prompt', sessionId: thread.id, request }));
      if (answer.kind !== 'halt') await startTurn(text);
    })();
    link.background(() => said);
  }

  async function beforeRequest(payload: Fields): Promise<void> {
    const agent = agentOf(payload);
    const { thread_id: threadId, turn_id: turnId } = payload;
    if (payload.kind !== 'sampling' || payload.attempt_number !== 1) return;
    const followsReply = asked.get(threadId) === turnId;
    asked.set(threadId, turnId);
    if (!followsReply) return;
    // Codex stops waiting for a script after a while. The model must not go on, or stop, with a call still undecided.
    await Promise.all(ledger.list(agent).map(([, { ruling }]) => ruling));
    const outcomes = ledger.takeOutcomes(agent);
    if (agent === 'main' && outcomes.length > 0) messages = [];
    const answer = await request((request) => ({ type: 'batch', agent, outcomes, request }));
    if (answer.kind !== 'pass' || answer.context === undefined) return;
    // This request is made up already, so the model reads the text in the next, for which Codex keeps the turn going.
    // Advice waits for a call, since it is no reason to go on.
    onTold(answer.context);
    if (answer.isAdvice) keepAdvice(agent, answer.context);
    else await slipIn(agent, answer.context);
  }

  function keepAdvice(agent: string, text: string): void {
    advice.set(agent, [advice.get(agent) ?? [], text].flat().join('\n\n'));
  }

  function takeAdvice(agent: string): string | undefined {
    const text = advice.get(agent);
    advice.delete(agent);
    return text;
  }

  async function slipIn(agent: string, text: string): Promise<void> {
    const items = [{ type: 'message', role: 'user', content: [{ type: 'input_text', text }] }];
    const added = await tryAsking(rpc, 'thread/inject_items', {
      threadId: agent === 'main' ? thread.id : agent,
      items,
    });
    // The subagents of most models take no input but their parent's.
    if (added instanceof RpcError) keepAdvice(agent, text);
  }

  function listBackground(): Background {
    const subagents = [...running.keys()].map((id) => ({ id, description: 'a subagent' }));
    const commands = ledger.list().filter(([, entry]) => isUnderWay(entry));
    return [...subagents, ...commands.map(([id, { call }]) => ({ id, description: clip(describeCall(call), 200) }))];
  }

  async function reportStop(): Promise<void> {
    const background = listBackground();
    const message = messages.join('\n\n') || null;
    awaitsBackground = background.length > 0;
    const answer = await request((request) => ({ type: 'stop', message, background, request }));
    if (answer.kind === 'block') await startTurn(answer.reason);
  }

  function endTurn(threadId: string, { status, error }: Fields): void {
    running.delete(threadId);
    const isMain = threadId === thread.id;
    // An answer that came after its turn would still run the call.
    for (const [, { request }] of ledger.list(isMain ? 'main' : threadId)) {
      if (request !== undefined) link.observe({ type: 'withdrawn', request });
    }
    if (!isMain) return;
    if (onTurnEnded) onTurnEnded();
    else if (status === 'failed') link.observe(faultOf(asFields(error), rateLimits));
    else link.background(reportStop);
    onTurnEnded = undefined;
  }

  function onNotification(method: string, params: Fields): void {
    const threadId = String(params.threadId);
    const [turn, item] = [asFields(params.turn), asFields(params.item)];
    if (method === 'account/rateLimits/updated') rateLimits = asFields(params.rateLimits);
    else if (method === 'turn/started') running.set(threadId, String(turn.id));
    else if (method === 'turn/completed') endTurn(threadId, turn);
    else if (method === 'item/completed' && threadId === thread.id && item.type === 'agentMessage') {
      if (item.delivery !== 'async' && item.phase !== 'commentary') messages.push(asText(item.text) ?? '');
    }
    // Nothing wakes Codex when its background work ends, so its last stop now counts.
    if (awaitsBackground && listBackground().length === 0) link.background(reportStop);
  }

  return { say, slipIn, takeAdvice, onNotification, beforeRequest };
}
