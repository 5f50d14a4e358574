// Starts one process of Codex, and joins its three channels: the app server's messages, the hooks and the relay.

import { once } from 'node:events';
import type { Duplex, Readable, Writable } from 'node:stream';
import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import { agentOf } from '../agent/calls.js';
import type { AgentHost } from '../agent/contract.js';
import { type HookRequest, startHookServer } from '../agent/hook-server.js';
import { createLink } from '../agent/link.js';
import type { Session, SessionStart } from '../agent/sessions.js';
import { asFields, asText, type Fields } from '../core/fields.js';
import { openPrinter } from '../terminal/terminal.js';
import { createDisplay } from './display.js';
import { withRunVariables } from './environment.js';
import { createGate } from './gate.js';
import { createLedger } from './ledger.js';
import { overridingArguments } from './overrides.js';
import { EXECUTOR_DESCRIPTOR, spawnCodex } from './processes.js';
import { watchProgress } from './progress.js';
import { openRelay } from './relay.js';
import { answerRequest } from './requests.js';
import { openRpc, RpcError, readLines } from './rpc.js';
import { openThread, type Thread } from './thread.js';
import { detailsOf } from './tools.js';
import { driveTurns, type Turns } from './turns.js';
import type { UsageMeter } from './usage.js';

/** Codex as it is set up for one run. */
export interface Installation {
  program: string;
  /** An API key to lend to it. */
  key: string | undefined;
  keyVariables: string[];
  isProjectTrusted: boolean;
  stallTimeout: number;
}

export async function startSession(
  installation: Installation,
  host: AgentHost,
  { launch, briefing, folder, display: screen, onClose }: SessionStart,
  usage: UsageMeter,
): Promise<Session> {
  const { supervisor, workspace } = host;
  const muted = new AbortController();
  const link = createLink(supervisor, muted.signal, workspace, (call) => detailsOf(call, workspace));
  const ledger = createLedger();
  const progress = watchProgress(link, usage);
  const onHook = (hook: HookRequest): void => link.background(() => answerHook(hook));
  const hooks = await startHookServer(onHook, supervisor.fail);
  onClose(hooks.close);
  const relay = await openRelay(supervisor.fail);
  onClose(relay.close);
  let thread: Thread | undefined;
  let turns: Turns | undefined;
  /** What is typed before the thread is open joins the first prompt. */
  const firstPrompt = [briefing.prompt];

  const args = overridingArguments({ ...installation, launch, workspace, hasLentKey: Boolean(installation.key) });
  const child = spawnCodex({ ...installation, args, folder, hooks }, host);
  await once(child, 'spawn');
  for (const stream of child.stdio) onClose(() => stream?.destroy());
  const [input, output, errors] = child.stdio as unknown as [Writable, Readable, Readable];
  const executor = child.stdio[EXECUTOR_DESCRIPTOR] as Duplex;
  const exited = once(child, 'exit').then(([exitCode, signal]) => ({ exitCode, signal }));
  const { terminal, print } = openPrinter(screen, { pid: child.pid ?? 0, exited });
  const display = createDisplay(print, host.display.mask);
  const gate = createGate({
    link,
    ledger,
    workspace,
    shell: () => thread?.shell,
    explain: (agent, text) => turns?.slipIn(agent, text),
    onJudged: (call, refusal) => display.call(call, detailsOf(call, workspace).folder, refusal),
  });
  const rpc = openRpc(output, input, {
    onNotification,
    onRequest: (method, params) => answerRequest(method, params, gate),
    onError: supervisor.fail,
  });
  relay.join(executor, gate.inspect, (start) => withRunVariables(start, host));
  readLines(errors, (line) => /^error/i.test(line) && display.trouble(line));
  executor.on('error', () => {}).on('close', () => giveUp('The executor has ended.'));

  /** The run hears the exit, and starts Codex again or gives its verdict. */
  function giveUp(why: string): void {
    if (muted.signal.aborted) return;
    display.trouble(why);
    child.kill('SIGKILL');
  }

  function onNotification(method: string, params: Fields): void {
    const item = asFields(params.item);
    const entry = method.startsWith('item/') ? ledger.get(item.id) : undefined;
    if (entry) entry.item = item;
    if (!muted.signal.aborted) display.onNotification(method, params);
    progress.onNotification(method, params);
    turns?.onNotification(method, params);
  }

  async function answerHook({ payload, respond }: HookRequest): Promise<void> {
    // What the app server said before it ran the hook is heard first.
    await nextTurnOfLoop();
    if (typeof payload === 'string') return respond(refusing(`Chaperone cannot read this call: ${payload}.`));
    if (payload.hook_event_name === 'PreToolUse') {
      const refusal = await gate.announce(payload);
      const additionalContext = turns?.takeAdvice(agentOf(payload));
      return respond({
        ...(refusal !== undefined && refusing(refusal)),
        ...(additionalContext && { hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext } }),
      });
    }
    progress.noteModel(String(payload.thread_id), asText(payload.model));
    await turns?.beforeRequest(payload);
    // This hook cannot refuse. Left waiting, it keeps a process that is being stopped from spending more.
    if (!host.signal.aborted && !muted.signal.aborted) respond({});
  }

  link.background(async () => {
    try {
      const opened = await openThread(rpc, { ...installation, briefing, model: launch.model, workspace, relay });
      if ('type' in opened) return link.observe(opened);
      thread = opened;
      turns = driveTurns({ link, rpc, ledger, thread, onTold: display.told });
      turns.say(firstPrompt.join('\n\n'), false);
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
      giveUp(error.message);
    }
  });

  return {
    terminal,
    poll: progress.poll,
    type: (text, interrupt) => (turns ? turns.say(text, interrupt) : void firstPrompt.push(text)),
    lastOutput: display.lastOutput,
    mute: () => muted.abort(),
  };
}

function refusing(reason: string): Fields {
  return { decision: 'block', reason };
}
