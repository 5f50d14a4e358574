// What Claude Code's tools mean, as far as the guardian needs to know.

import { resolve } from 'node:path';
import {
  type CallDetails,
  digest,
  essence,
  fingerprintOf,
  folderFrom,
  isWaitingCommand,
  listQuestions,
  type Question,
} from '../agent/calls.js';
import { type Call, describeCall } from '../core/call.js';
import { MINUTE, SECOND } from '../core/duration.js';
import type { CallOutcome } from '../core/events.js';
import { asAmount, asFields, asList, asText, type Fields } from '../core/fields.js';
import type { Environment } from '../core/layout.js';
import { clip } from '../core/text.js';

const SHELL_TOOLS = ['Bash', 'PowerShell'];
/** The same input means something else to these in another folder. */
const FOLDER_TOOLS = [...SHELL_TOOLS, 'Monitor', 'Grep', 'Glob'];
const POLLING_TOOLS = ['TaskOutput', 'BashOutput', 'Monitor', 'ScheduleWakeup', 'ListAgents'];
const TASK_OUTPUT = /\/tasks\/[\w-]+\.output\b/;
/** Ways to look at background work. */
const LOOKING = /^((Read|cat) .*(\blogs?|\.out|\.txt|\.pid)\b|(tail|ps|pgrep|jobs|curl)\b)/;

const FAILURE = /^(Exit code \d|<tool_use_error>|Error\b|(File|Path|Directory) does not exist|E[A-Z]{4,}:|MCP error)/;

/** What a person approves: this command, a change to this file, or this very call of another tool. */
export function keyOf(call: Call): string {
  const { command, file_path: path } = call.tool.startsWith('mcp__') ? ({} as Fields) : call.input;
  const subject = command ?? (typeof path === 'string' ? resolve(call.cwd ?? '/', path) : essence(call));
  return digest(call.tool, subject, ...(call.input.dangerouslyDisableSandbox === true ? ['unsandboxed'] : []));
}

export function folderOf({ tool, cwd }: Call, workspace: string): string | undefined {
  return FOLDER_TOOLS.includes(tool) ? folderFrom(workspace, cwd) : undefined;
}

/** How long the tool may stay silent before Claude Code itself gives up on it. */
function timeoutOf({ tool, input }: Call, env: Environment): number | undefined {
  if (SHELL_TOOLS.includes(tool)) return asAmount(input.timeout) ?? (Number(env.BASH_DEFAULT_TIMEOUT_MS) || 2 * MINUTE);
  if (tool === 'TaskOutput') return asAmount(input.timeout) ?? 30 * SECOND;
  return tool.startsWith('mcp__') ? Number(env.MCP_TOOL_TIMEOUT) || undefined : undefined;
}

export function questionsOf({ input }: Call): Question[] {
  return asList(input.questions).map((entry) => ({
    question: asText(asFields(entry).question) ?? '',
    options: asList(asFields(entry).options).flatMap((option) => asText(asFields(option).label) ?? []),
  }));
}

export function detailsOf(call: Call, workspace: string, env: Environment): CallDetails {
  return {
    key: keyOf(call),
    folder: folderOf(call, workspace),
    timeoutMs: timeoutOf(call, env),
    question: call.tool === 'AskUserQuestion' ? listQuestions(questionsOf(call)) : undefined,
  };
}

export function outcomeOf(call: Call, response: unknown, hasBackgroundWork: boolean): CallOutcome {
  const result = asText(response) ?? JSON.stringify(response) ?? '';
  const label = clip(describeCall(call), 2000);
  const waits = SHELL_TOOLS.includes(call.tool) && isWaitingCommand(label);
  return {
    key: keyOf(call),
    label,
    fingerprint: fingerprintOf(call, result),
    failed: FAILURE.test(result),
    polling:
      POLLING_TOOLS.includes(call.tool) ||
      waits ||
      TASK_OUTPUT.test(label) ||
      (hasBackgroundWork && LOOKING.test(label)),
  };
}
