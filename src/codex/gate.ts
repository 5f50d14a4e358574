// Decides what Codex may do. The hook announces every call, but it is not told a command's folder or a patch's true
// paths, and the user's rules and hooks can skip an approval or change a call. So commands and patches are judged on
// their way to the executor, where all that is known and nothing can pass by.

import { fileURLToPath } from 'node:url';
import { agentOf } from '../agent/calls.js';
import type { Link } from '../agent/link.js';
import type { Answer } from '../core/agent.js';
import type { Call } from '../core/call.js';
import { asList, asText, type Fields } from '../core/fields.js';
import { isWithin } from '../system/within.js';
import { type Entry, isUnderWay, type Ledger } from './ledger.js';
import type { Inspect } from './relay.js';
import { ENVIRONMENT, HOOKS_OFF } from './thread.js';
import { callIdOf, callOfHook, callOfPatch, callOfProcess, EXECUTOR_TOOLS, pathsOfPatch } from './tools.js';

const ELSEWHERE = "This would run outside Chaperone's executor. Use the default environment.";
const UNJUDGED = 'Chaperone cannot tell which call this belongs to, so it refuses it.';
const NO_INPUT = 'Chaperone cannot judge what is typed into a command. Run it without a terminal.';

/** Requests that change nothing by themselves. Any other that is about files or processes needs a call that was allowed. */
const HARMLESS =
  /^(?!fs\/|process\/)|^fs\/(read|get|watch|unwatch|walk|canonicalize|close)|^process\/(read|write|terminate|signal)$/;
const PATCH_STEPS = ['fs/writeFile', 'fs/remove', 'fs/createDirectory'];

/** How Codex words an approval that one of the user's `prompt` rules asks for. */
const ASKED_BY_RULE = /^`.*` requires approval/s;

export interface Gate {
  /** For the hook before a tool is used. Gives the reason to refuse, if there is one. */
  announce(payload: Fields): Promise<string | undefined>;
  /** Whether Codex may go on to ask the executor for this command or patch. */
  approve(request: Fields): boolean;
  /** Whether the hook has seen the call of an MCP tool that Codex asks about. */
  approveTool(): boolean;
  inspect: Inspect;
}

interface Site {
  link: Link;
  ledger: Ledger;
  workspace: string;
  /** The executor's shell, once it is known. */
  shell(): string | undefined;
  /** Tells the model what a failed step would not. */
  explain(agent: string, text: string): Promise<void> | undefined;
  onJudged(call: Call, refusal: string | undefined): void;
}

export function createGate({ link, ledger, workspace, shell, explain, onJudged }: Site): Gate {
  function judge(entry: Entry, call: Call): Promise<string | undefined> {
    entry.call = call;
    entry.ruling = new Promise((resolve) => {
      const request = link.expect((answer) => {
        entry.request = undefined;
        onJudged(call, refusalIn(answer));
        resolve(refusalIn(answer));
      });
      entry.request = request;
      link.observeCall(call, { request, via: 'hook', agent: entry.agent, wantsPerson: entry.wantsPerson });
    });
    return entry.ruling;
  }

  async function announce(payload: Fields): Promise<string | undefined> {
    const entry: Entry = { agent: agentOf(payload), call: callOfHook(payload) };
    if (payload.tool_target_is_remote === false) return ELSEWHERE;
    // A patch that is written as a shell command is announced twice, and keeps the command's id.
    ledger.add(String(payload.parent_tool_use_id ?? payload.tool_use_id), entry);
    if (!EXECUTOR_TOOLS.includes(entry.call.tool)) return judge(entry, entry.call);
    return payload.tool_target_is_remote === true ? undefined : ELSEWHERE;
  }

  function approve({ itemId, environmentId = ENVIRONMENT, kind = 'command', reason }: Fields): boolean {
    if (kind !== 'command' || environmentId !== ENVIRONMENT) return false;
    const entry = ledger.get(itemId);
    if (!entry) link.observe(HOOKS_OFF);
    else if (ASKED_BY_RULE.test(asText(reason) ?? '')) entry.wantsPerson = true;
    return entry !== undefined;
  }

  function approveTool(): boolean {
    const isSeen = ledger.list().some(([, { call }]) => call.tool.startsWith('mcp__'));
    if (!isSeen) link.observe(HOOKS_OFF);
    return isSeen;
  }

  async function inspectStart(start: Fields): Promise<string | undefined> {
    const { argv, cwd, tty, pipeStdin } = start;
    const words = asList(argv).map(String);
    const id = callIdOf(start);
    const isAnnounced = ledger.list().some(([, { call }]) => call.input.command === words.at(-1));
    // Codex starts the user's MCP servers by itself.
    if (id === undefined && !isAnnounced) return undefined;
    const entry = ledger.get(id);
    if (!entry) return UNJUDGED;
    return tty || pipeStdin ? NO_INPUT : judge(entry, callOfProcess(words, fileURLToPath(String(cwd)), shell()));
  }

  /** A patch is judged whole at its first step, so a denied path keeps all the others from being written. */
  async function inspectPatchStep(method: string, path: string): Promise<string | undefined> {
    const isFor = (target: unknown): boolean =>
      method === 'fs/createDirectory' ? isWithin(path, String(target)) : path === target;
    for (const [, entry] of ledger.list().reverse()) {
      if (entry.item?.type !== 'fileChange' || !isUnderWay(entry)) continue;
      const call = entry.ruling ? entry.call : callOfPatch(entry.item.changes, entry.call.input.command, workspace);
      if (pathsOfPatch(call).some(isFor)) return entry.ruling ?? judgePatch(entry, call);
    }
    return UNJUDGED;
  }

  /** Of a step that was refused, Codex tells the model only that it failed. */
  async function judgePatch(entry: Entry, call: Call): Promise<string | undefined> {
    const refusal = await judge(entry, call);
    if (refusal !== undefined && !link.signal.aborted) await explain(entry.agent, refusal);
    return refusal;
  }

  function inspectChange(method: string, params: Fields): Promise<string | undefined> | string {
    if (method === 'process/start') return inspectStart(params);
    return PATCH_STEPS.includes(method) ? inspectPatchStep(method, fileURLToPath(String(params.path))) : UNJUDGED;
  }

  return {
    announce,
    approve,
    approveTool,
    inspect(method, params, settle): void {
      const opensToRead = method === 'fs/open' && (params.mode ?? 'read') === 'read';
      if (HARMLESS.test(method) || opensToRead) settle();
      else link.background(async () => settle(await inspectChange(method, params)));
    },
  };
}

/** A hook can only allow or refuse, so a person's reply to a question reaches the model as a refusal's reason. */
function refusalIn(answer: Answer): string | undefined {
  if (answer.kind === 'allow') return answer.reply === undefined ? undefined : `The user answers: ${answer.reply}`;
  return 'reason' in answer ? answer.reason : UNJUDGED;
}
