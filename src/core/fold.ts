import { inFolder } from './call.js';
import type {
  Activity,
  Closed,
  Decided,
  Ending,
  HeldCall,
  JournalEvent,
  Prepared,
  RunState,
  Said,
  Started,
  Timed,
} from './events.js';
import type { Evidence, Review } from './evidence.js';
import { type AgentsView, agentsAtStart, changeOfAgents } from './fold-agents.js';
import { type Amendments, amend } from './fold-amendment.js';
import { saidAtChecks, saidAtStop } from './fold-words.js';
import type { ProcessIdentity } from './process.js';
import type { CheckResult, Denial, Recovery, RefusedHost, Result, Stage, Usage } from './result.js';
import type { Baseline, Snapshot } from './snapshots.js';
import type { Sighting, Trial } from './trials.js';

/** The lists of a long run keep their newest entries; the counts and the journal stay whole. */
const LIST_LIMIT = 500;

/** All that a run's events add up to so far. */
export interface RunView extends Amendments, AgentsView {
  started: Timed<Started>;
  prepared?: Prepared;
  baseline?: Baseline;
  /** Set once the sandbox is ready. */
  registries?: string[];
  refusedHosts?: RefusedHost[];
  agent?: ProcessIdentity;
  /** The conversation of `agents.last`. */
  sessionId: string | null;
  state: RunState;
  activity: Activity;
  stage: Stage;
  stageSince: number;
  /** Every event of the supervisor's is a sign of life. */
  lastHeartbeat: number;
  sleptMs: number;
  currentCall: string | null;
  decisions: Result['decisions'];
  refused: {
    callId: number;
    key: string;
    call: string;
    folder?: string;
    denial: Denial;
    byPerson?: boolean;
    askedByAgent?: boolean;
  }[];
  held: Timed<HeldCall>[];
  checks: CheckResult[];
  /** The last checks found the protected files whole, and the tests weakened. */
  weakenedTests: boolean;
  /** The last checks also saw uncommitted code, or what the agent had installed or written into ignored files. */
  sawMoreThanSnapshot?: boolean;
  /** The before trial, and what has failed since. A resumed run takes both over. */
  before?: Trial;
  sightings?: Sighting[];
  /** These three are about the agent's last stop, and are dropped when it goes back to work. */
  snapshot?: Snapshot;
  evidence?: Evidence;
  canBeExcused?: boolean;
  review?: Review;
  /** What the work was last sent back with, until it is checked again. */
  objections?: string;
  /** What a person has sent to the agent. */
  sent?: string[];
  fixRounds: number;
  plan: string | null;
  /** Where a list is that could not be written in its place. */
  keptList?: string;
  recoveries: Recovery[];
  questions: string[];
  warnings: string[];
  usage: Usage;
  agentReport: string | null;
  said: Said;
  ending?: Timed<Ending>;
  closed?: Timed<Closed>;
  collected: boolean;
}

export const NO_USAGE: Usage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  costUsd: null,
  models: [],
};

export function startView(started: Timed<Started>): RunView {
  return {
    started,
    sessionId: null,
    agents: agentsAtStart(started),
    state: 'starting',
    activity: 'working',
    stage: 'implement',
    stageSince: started.at,
    lastHeartbeat: started.at,
    sleptMs: 0,
    currentCall: null,
    decisions: { allowed: 0, denied: 0, escalated: 0 },
    refused: [],
    held: [],
    checks: [],
    weakenedTests: false,
    fixRounds: 0,
    plan: null,
    recoveries: [],
    questions: [],
    warnings: [],
    usage: NO_USAGE,
    agentReport: null,
    said: started.said ?? { notes: [] },
    collected: false,
  };
}

export function foldEvent(view: RunView, event: JournalEvent): RunView {
  const lastHeartbeat =
    event.type === 'collected' || (view.closed && event.type === 'policy_amended') ? view.lastHeartbeat : event.at;
  return { ...view, lastHeartbeat, ...changeBy(view, event), ...changeOfAgents(view, event) };
}

function changeBy(view: RunView, event: JournalEvent): Partial<RunView> {
  switch (event.type) {
    case 'prepared':
      return { prepared: event };
    case 'baseline':
      return { baseline: event.baseline };
    case 'sandboxed':
      return { registries: event.registries };
    case 'host_refused': {
      const others = (view.refusedHosts ?? []).filter(({ host, flag }) => host !== event.host || flag !== event.flag);
      return { refusedHosts: append(others, { host: event.host, flag: event.flag }) };
    }
    case 'policy_amended':
      return amend(view, event);
    case 'agent_started':
      return { agent: event.process, sessionId: view.isReviewing ? view.sessionId : event.sessionId };
    case 'prompt':
      return view.isReviewing ? {} : { sessionId: event.sessionId ?? view.sessionId };
    case 'status':
      return { state: event.state, activity: event.activity };
    case 'stage':
      return {
        stage: event.stage,
        stageSince: event.at,
        snapshot: undefined,
        evidence: undefined,
        said: event.stage === 'verify' ? saidAtChecks(view.said, view.agentReport) : view.said,
      };
    case 'decision':
      return changeByDecision(view, event);
    case 'batch':
      return { currentCall: null };
    case 'held': {
      const { type: _type, ...held } = event;
      return { held: [...view.held, held] };
    }
    case 'released':
      return {
        held: view.held.filter(({ callId }) => callId !== event.callId),
        refused: view.refused.flatMap((call) => {
          if (call.callId !== event.callId || event.answer === null) return [call];
          return event.answer === 'approved' ? [] : [{ ...call, byPerson: true }];
        }),
      };
    case 'stop':
      if (view.isReviewing || event.message === null) return { currentCall: null };
      return {
        agentReport: event.message,
        said: saidAtStop(view.said, event.message, view.stage !== 'plan' && !view.started.interactive),
        currentCall: null,
      };
    case 'checked':
      return {
        checks: event.checks,
        objections: undefined,
        weakenedTests: event.tampered.length === 0 && event.weakenedTests.length > 0,
        sawMoreThanSnapshot:
          event.sawUncommitted ?? (event.work && (event.work.installs > 0 || event.work.ignoredFiles.length > 0)),
      };
    case 'snapshot':
      return { snapshot: { tree: event.tree, from: event.from, leftOut: event.leftOut } };
    case 'checks_cut_short':
      return { checks: event.checks };
    case 'tried':
      return event.trial.kind === 'before' ? { before: event.trial } : {};
    case 'evidence': {
      const { evidence, excused, canBeExcused, sightings } = event;
      const checks = view.checks.map((check, index) => (excused.includes(index) ? { ...check, excused: true } : check));
      return { evidence, canBeExcused, sightings, checks };
    }
    case 'review_started':
      return { isReviewing: true };
    case 'reviewed':
      return { isReviewing: false, review: event.review };
    case 'told':
      return event.about === 'checks' ? { fixRounds: view.fixRounds + 1, objections: event.text } : {};
    case 'control':
      return event.control.action === 'send' ? { sent: append(view.sent ?? [], event.control.text) } : {};
    case 'plan_read':
      return { plan: event.plan };
    case 'list_read':
      return event.outcome === 'not_written' ? { keptList: event.keptAt } : {};
    case 'recovery_ended':
      return { recoveries: append(view.recoveries, event.recovery) };
    case 'question':
      return { questions: appendOnce(view.questions, event.text) };
    case 'warning':
      return { warnings: appendOnce(view.warnings, event.text) };
    case 'slept':
      return { sleptMs: view.sleptMs + event.ms };
    case 'usage':
      return { usage: event.usage };
    case 'verdict':
      return { ending: view.ending ?? event, held: [], currentCall: null, state: 'running' };
    case 'closed':
      return { closed: view.closed ?? event, state: 'ended' };
    case 'collected':
      return { collected: true };
    default:
      return {};
  }
}

function changeByDecision({ decisions, refused }: RunView, event: Timed<Decided>): Partial<RunView> {
  const { callId, key, tool, call, folder, decision, rule, reason, askedByAgent } = event;
  const counts = { ...decisions, allowed: decisions.allowed - (event.revises ? 1 : 0) };
  counts[({ allow: 'allowed', deny: 'denied', escalate: 'escalated' } as const)[decision]] += 1;
  if (decision === 'allow' || event.handedOver) return { decisions: counts, currentCall: call };
  const denial = { at: new Date(event.at).toISOString(), tool, call: inFolder(call, folder), decision, rule, reason };
  return { decisions: counts, refused: append(refused, { callId, key, call, folder, denial, askedByAgent }) };
}

function append<Item>(list: Item[], item: Item): Item[] {
  return [...list.slice(1 - LIST_LIMIT), item];
}

function appendOnce(list: string[], text: string): string[] {
  return list.includes(text) ? list : append(list, text);
}

/** Epoch milliseconds, or null for none. */
export function deadlineOf({ started, sleptMs }: RunView): number | null {
  return started.deadline === null ? null : started.deadline + sleptMs;
}

/** For a run that was never closed, its last sign of life. */
export function endedAt(view: RunView): number {
  return view.closed?.at ?? view.lastHeartbeat;
}
