// What Codex's tools mean, as far as the guardian needs to know.

import {
  type CallDetails,
  digest,
  essence,
  fingerprintOf,
  folderFrom,
  isWaitingCommand,
  listQuestions,
} from '../agent/calls.js';
import { type Call, describeCall } from '../core/call.js';
import { MINUTE, SECOND } from '../core/duration.js';
import type { CallOutcome } from '../core/events.js';
import { asAmount, asFields, asList, asText, type Fields } from '../core/fields.js';
import { clip, shellQuote } from '../core/text.js';

/** The executor carries these out, and only it is told all that they do. */
export const EXECUTOR_TOOLS = ['Bash', 'apply_patch'];

const POLLING_TOOLS = ['sleep', 'wait_agent', 'list_agents', 'curr_time'];
/** A hook names a tool with its namespace right before it. */
const NAMESPACE = /^(collaboration|multi_agent_v1|clock|message_user)/;
/** After this long, Codex gives the model what a command has printed so far. */
const LONGEST_FIRST_WAIT = 30 * SECOND;

export function callOfHook(payload: Fields): Call {
  const tool = (asText(payload.tool_name) ?? '').replace(NAMESPACE, '');
  const input = asFields(payload.tool_input);
  // A call is named with its `files`, so that a person sees what they approve.
  return { tool, input: tool === 'view_image' ? { ...input, files: input.path } : input, cwd: asText(payload.cwd) };
}

/** The call for which the executor is asked to start a process. An MCP server has none. */
export function callIdOf({ metadata, env }: Fields): unknown {
  return asFields(metadata).toolCallId ?? asFields(env).CODEX_TOOL_CALL_ID;
}

/** A line for the executor's own shell is judged as it is. Anything else is judged with the program that runs it. */
export function callOfProcess(argv: string[], cwd: string, shell: string | undefined): Call {
  const [program, option, line = ''] = argv;
  const isPlain = argv.length === 3 && program === shell && option === '-c';
  return { tool: 'Bash', input: { command: isPlain ? line : argv.map(shellQuote).join(' ') }, cwd };
}

/** `changes` are those of a `fileChange` item, whose paths are absolute. A move is a removal and an addition. */
export function callOfPatch(changes: unknown, patch: unknown, workspace: string): Call {
  const paths: Record<'add' | 'update' | 'delete', string[]> = { add: [], update: [], delete: [] };
  for (const { path, kind } of asList(changes).map(asFields)) {
    const { type, move_path: target } = asFields(kind);
    const isMove = typeof target === 'string';
    paths[isMove || type === 'delete' ? 'delete' : type === 'add' ? 'add' : 'update'].push(String(path));
    if (isMove) paths.add.push(target);
  }
  const names = Object.values(paths).flatMap((list) => list.map((path) => folderFrom(workspace, path)));
  return { tool: 'apply_patch', input: { ...paths, files: names.sort().join(', '), patch }, cwd: workspace };
}

export function pathsOfPatch({ input }: Call): unknown[] {
  return [input.add, input.update, input.delete].flatMap(asList);
}

/** What a person approves: this command, a change to these files, or this very call of another tool. */
function keyOf(call: Call): string {
  const { command, files } = EXECUTOR_TOOLS.includes(call.tool) ? call.input : ({} as Fields);
  return digest(call.tool, files ?? command ?? essence(call));
}

export function detailsOf(call: Call, workspace: string): CallDetails {
  const { tool, input, cwd } = call;
  const questions = asList(input.questions).map(asFields);
  return {
    key: keyOf(call),
    folder: tool === 'Bash' ? folderFrom(workspace, cwd) : undefined,
    timeoutMs: timeoutOf(call),
    question: tool.startsWith('request_user_input') ? listQuestions(questions.map(readQuestion)) : undefined,
  };
}

function readQuestion({ title, question, options }: Fields): { question: string; options: string[] } {
  return {
    question: asText(question) ?? asText(title) ?? '',
    options: asList(options).flatMap((option) => asText(option) ?? asText(asFields(option).label) ?? []),
  };
}

function timeoutOf({ tool, input }: Call): number | undefined {
  if (tool === 'Bash') return LONGEST_FIRST_WAIT;
  if (tool === 'sleep') return asAmount(input.duration_ms);
  return tool === 'wait_agent' ? (asAmount(input.timeout_ms) ?? MINUTE) : undefined;
}

/** `item` is Codex's record of the finished call. A patch that does not fit its files has none, and nor do some tools. */
export function outcomeOf(call: Call, item: Fields | undefined): CallOutcome {
  const label = clip(describeCall(call), 2000);
  const { status, exitCode, aggregatedOutput, result, error } = item ?? {};
  return {
    key: keyOf(call),
    label,
    fingerprint: fingerprintOf(call, `${JSON.stringify([status, exitCode, result, error])} ${aggregatedOutput}`),
    failed: item ? status === 'failed' || status === 'declined' : EXECUTOR_TOOLS.includes(call.tool),
    polling: POLLING_TOOLS.includes(call.tool) || (call.tool === 'Bash' && isWaitingCommand(label)),
  };
}
