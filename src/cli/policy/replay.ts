import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { readTranscriptCalls, TRANSCRIPT } from '../../agents/transcripts.js';
import { stateFolder } from '../../config/folders.js';
import type { Call } from '../../core/call.js';
import { UsageError } from '../../core/errors.js';
import { oneLine, plural } from '../../core/text.js';
import { readJournal } from '../../journal/read.js';
import { type AllowRule, type Replay, replayCalls } from '../../policy/replay.js';
import { inertLine } from '../../report/inert.js';
import { findRun } from '../../runs/query.js';
import { jsonText, printJson, printLine } from '../shared.js';
import { chosenBy } from './chosen.js';

const MAX_SHOWN = 20;

/** Past calls, with the project that they were made in. */
interface History {
  calls: Call[];
  project: string;
}

export function replay(name: string | undefined, command: Command): void {
  const { policy, context, json } = chosenBy(command);
  const { calls, project } = readHistory(name, context.project);
  const result = replayCalls(policy, calls, { ...context, project });
  if (json) printJson(result);
  else printLine(describe(result).join('\n'));
}

function readHistory(name: string | undefined, here: string): History {
  const path = resolve(here, name ?? '.');
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) {
    const calls = readTranscriptCalls(path);
    if (calls.length === 0) throw new UsageError(`${path} holds no tool calls. Is it ${TRANSCRIPT}?`);
    return { calls, project: calls[0]?.cwd ?? here };
  }
  if (name !== undefined && /\/|\.jsonl$/.test(name)) throw new UsageError(`no such transcript: ${path}`);
  const history: History = { calls: [], project: here };
  const announced = new Set<string>();
  for (const event of readJournal(findRun(stateFolder(process.env), name, here))) {
    if (event.type === 'started') history.project = event.workspace;
    // A permission request or a prompt may repeat a call that a hook announced.
    if (event.type !== 'call' || (event.via !== 'hook' && announced.has(event.key))) continue;
    if (event.via === 'hook') announced.add(event.key);
    history.calls.push({ tool: event.tool, input: event.input, cwd: event.cwd });
  }
  return history;
}

function describe({ calls, decisions, refused, suggestions }: Replay): string[] {
  const lines = [
    `${plural(calls, 'call')}: ${decisions.allow} allowed, ${decisions.deny} denied, ${decisions.escalate} escalated`,
  ];
  for (const { decision, call, rule } of refused.slice(0, MAX_SHOWN)) {
    lines.push(`  ${decision.padEnd(8)}  ${inertLine(call, 80)}  ←  ${inertLine(rule)}`);
  }
  if (refused.length > MAX_SHOWN) lines.push(`  and ${refused.length - MAX_SHOWN} more; --json lists them all`);
  if (suggestions.length > 0) lines.push('', '# These rules would allow what the default refused.', 'allow:');
  for (const { allow, calls: count } of suggestions.slice(0, MAX_SHOWN))
    lines.push(`  - ${asYaml(allow)} # ${plural(count, 'call')}`);
  return lines;
}

function asYaml(rule: AllowRule): string {
  const scalar = (text: string): string => jsonText(oneLine(text, 4096));
  if (typeof rule === 'string') return scalar(rule);
  return Object.entries(rule)
    .map(([key, text]) => `${key}: ${scalar(text)}`)
    .join('');
}
