import { writeFileSync } from 'node:fs';
import { agentOf } from '../../agent/calls.js';
import type { HookRequest } from '../../agent/hook-server.js';
import type { Link } from '../../agent/link.js';
import type { Answer } from '../../core/agent.js';
import type { Call } from '../../core/call.js';
import { SECOND } from '../../core/duration.js';
import { asFields, asList, asText, type Fields } from '../../core/fields.js';
import { readJsonLines } from '../../journal/lines.js';
import { awakeNow } from '../../system/awake-time.js';
import { outcomeOf } from '../tools.js';
import type { Transcript } from '../transcript/transcript.js';
import { faultOf } from './faults.js';
import { type Others, wantsPerson } from './others.js';
import { hookOutput } from './output.js';
import { callOf, stopOf } from './payloads.js';
import { createRewriteCheck } from './rewrites.js';
import { type Exchange, RESULTS } from './settings.js';

const HTTP_GRACE = 5 * SECOND;

/** What the hooks of one process of Claude Code have told so far. */
export interface Heard {
  commandHooks: boolean;
  prompts: number;
  /** The agent's current folder. */
  cwd?: string;
  /** When the last HTTP hook came or was answered. */
  lastHttp: number | undefined;
  /** HTTP hooks that wait for their answer. */
  waiting: number;
}

export interface HookListener {
  heard: Heard;
  onHttp(hook: HookRequest): void;
  /** Takes in what command hooks have left. */
  readMarks(): void;
  /** A prompt has passed our command hook, and its HTTP hook has not followed. */
  httpIsBlocked(): boolean;
}

interface Listening {
  link: Link;
  exchange: Exchange;
  transcript: Transcript;
  screenOnly: boolean;
  others: Others;
  /** Added to the first prompt, out of the person's sight. */
  firstContext: string | undefined;
}

/** Turns hooks into observations, and answers into hook output. */
export function listenToHooks(listening: Listening): HookListener {
  const { link, exchange, transcript, screenOnly, others } = listening;
  const heard: Heard = { commandHooks: false, prompts: 0, lastHttp: undefined, waiting: 0 };
  const marks = { path: exchange.marks, offset: 0 };
  const rewrites = createRewriteCheck(link.judge);
  let promptMarkedAt: number | undefined;
  let hasBackgroundWork = false;
  /** Calls that have run, until their batch is reported. */
  const ranIds = new Set<unknown>();

  function observe(event: string, payload: Fields, expect: (call?: Call) => number): void {
    transcript.follow(asText(payload.transcript_path));
    heard.cwd = asText(payload.cwd) ?? heard.cwd;
    if (event === 'PreToolUse' || event === 'PreSkillShellCommand' || event === 'PermissionRequest') {
      const call = callOf(payload);
      const isRequest = event === 'PermissionRequest';
      hasBackgroundWork ||= call.input.run_in_background === true;
      transcript.markJudged(asText(payload.tool_use_id));
      const judgement = link.judge(call);
      if (isRequest) rewrites.asked(call);
      else rewrites.announced(String(payload.tool_use_id), call, judgement);
      link.observeCall(call, {
        judgement,
        request: expect(call),
        via: isRequest ? 'permission' : 'hook',
        agent: agentOf(payload),
        ...(isRequest && wantsPerson(payload, others) && { wantsPerson: true }),
      });
    } else if (RESULTS.includes(event)) {
      ranIds.add(payload.tool_use_id);
      const ending = rewrites.ran(String(payload.tool_use_id), callOf(payload));
      if (ending) link.observe({ type: 'fault', ...ending });
      link.answer(expect(), ending ? { kind: 'halt', reason: ending.summary } : { kind: 'pass' });
    } else if (event === 'PostToolBatch') {
      const calls = asList(payload.tool_calls).map(asFields);
      const outcomes = calls.map((call) => ({
        ...outcomeOf({ ...callOf(call), cwd: heard.cwd }, call.tool_response, hasBackgroundWork),
        ...(ranIds.delete(call.tool_use_id) && { ran: true }),
      }));
      link.observe({ type: 'batch', request: expect(), agent: agentOf(payload), outcomes });
    } else if (event === 'UserPromptSubmit') {
      heard.prompts += 1;
      const isNotice = asText(payload.prompt)?.startsWith('<task-notification>');
      link.observe({
        type: 'prompt',
        request: expect(),
        sessionId: asText(payload.session_id),
        ...(isNotice && { isNotice }),
      });
    } else if (event === 'Stop') {
      const stop = stopOf(payload);
      hasBackgroundWork = stop.background.length > 0;
      link.observe({ ...stop, request: expect() });
    } else {
      link.answer(expect(), { kind: 'pass' });
      observeReport(event, payload);
    }
  }

  function observeReport(event: string, payload: Fields): void {
    if (event === 'PreCompact' || event === 'PostCompact') {
      link.observe({ type: 'compaction', active: event === 'PreCompact' });
    } else if (event === 'StopFailure' && agentOf(payload) === 'main') {
      const { fault, message } = faultOf(payload);
      link.background(async () => {
        const resetAt = fault === 'rate_limit' ? await transcript.findLimitReset(message) : null;
        link.observe({ type: 'provider_fault', fault, message, resetAt });
      });
    }
  }

  function onHttp({ event, payload, respond, onWithdrawn }: HookRequest): void {
    if (heard.lastHttp === undefined) writeFileSync(exchange.proof, '');
    heard.lastHttp = awakeNow();
    if (typeof payload === 'string') {
      link.observe({ type: 'warning', text: `A ${event} hook was refused: ${payload}.` });
      respond(hookOutput(event, { kind: 'deny', reason: `Chaperone cannot read this call: ${payload}.` }));
      return;
    }
    observe(event, payload, (call) => {
      heard.waiting += 1;
      const request = link.expect((answer) => {
        heard.waiting -= 1;
        heard.lastHttp = awakeNow();
        respond(hookOutput(event, withFirstContext(event, answer), call));
      });
      onWithdrawn(() => link.observe({ type: 'withdrawn', request }));
      return request;
    });
  }

  function withFirstContext(event: string, answer: Answer): Answer {
    const isFirstPrompt = event === 'UserPromptSubmit' && heard.prompts === 1 && answer.kind === 'pass';
    return isFirstPrompt ? { kind: 'pass', context: listening.firstContext } : answer;
  }

  function readMarks(): void {
    for (const payload of readJsonLines(marks)) {
      const event = asText(payload.hook_event_name) ?? '';
      heard.commandHooks = true;
      transcript.follow(asText(payload.transcript_path));
      if (screenOnly) observe(event, payload, () => link.expect(() => {}));
      else if (event === 'UserPromptSubmit') promptMarkedAt ??= awakeNow();
    }
  }

  return {
    heard,
    onHttp,
    readMarks,
    httpIsBlocked: (): boolean =>
      heard.lastHttp === undefined && promptMarkedAt !== undefined && awakeNow() - promptMarkedAt > HTTP_GRACE,
  };
}
