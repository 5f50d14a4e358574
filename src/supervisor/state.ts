import { type AgentName, DEFAULT_AGENT } from '../core/agent-names.js';
import type { Activity, CallSeen, Checked, Ending, HeldCall, RunState, ScheduledPrompt } from '../core/events.js';
import type { RecoveryAction, Stage } from '../core/result.js';
import type { CopyTrialKind, ProbeKind, Sighting, Trial } from '../core/trials.js';
import type { Takeover } from '../core/who-worked.js';
import type { Constants } from './constants.js';
import type { DenialRecord } from './detectors/denials.js';
import type { FailureRecord } from './detectors/failures.js';
import type { LoopRecord } from './detectors/loop.js';
import { type Provider, providerWith } from './detectors/models.js';
import type { Pressure } from './detectors/pressure.js';
import type { Message } from './messages.js';

export type Phase =
  | { name: 'preparing' | 'working' | 'checking' | 'reading_plan' | 'ended' }
  | { name: 'background'; tasks: string[] }
  /** `until` is wall time, as limits reset by the calendar. */
  | { name: 'provider'; until: number; model: number; relaunch: boolean };

export type Fate = 'allowed' | 'approved' | 'asked' | 'denied' | 'deferred';

/** One agent or subagent. */
export interface Lane {
  agent: string;
  /** The calls of the reply under way. */
  reply: { key: string; fate: Fate; writes: boolean }[];
  /** When the timeout of its running tool is over. */
  busyUntil: number;
  denials: DenialRecord;
  loop: LoopRecord;
  failures: FailureRecord;
}

/** A round whose checks have run, and whose trials are under way. */
export interface OpenRound {
  checked: Checked;
  made: Trial[];
  awaited?: CopyTrialKind | ProbeKind;
}

/** These can list many thousands of tests. They are replaced and never changed, so a step need not copy them. */
interface Trials {
  readonly before?: Trial;
  readonly round?: OpenRound;
  readonly sightings: Sighting[];
}

/** Times are on `clock`, unless they say otherwise. */
export interface State {
  phase: Phase;
  stage: Stage;
  /** Wall time of the latest event. */
  now: number;
  /** Milliseconds that the machine has been awake: a sleeping laptop does not advance it. */
  clock: number;
  /** How long the machine has slept during the run. The deadline is put off by as much. */
  sleptMs: number;
  lastProgress: number;
  lastHeartbeat: number;
  reported: { state: RunState; activity: Activity };

  agent: {
    alive: boolean;
    resumed: boolean;
    /** This process has taken a prompt. */
    prompted: boolean;
    inTurn: boolean;
    /** A prompt came during the turn, and the model has not seen it yet. */
    promptQueued: boolean;
    compacting: boolean;
    blockedStops: number;
  };
  everHeard: boolean;
  lanes: Lane[];
  /** The request of a stop that has not been answered yet. Its answer can send the agent back to work. */
  openStop: number | null;
  /** Calls that wait for a person's answer. */
  held: (HeldCall & { seen: CallSeen })[];
  /** Calls that wait, still undecided, for the baseline, the checks or the end of a pause. */
  queued: CallSeen[];
  paused: boolean;
  awaitsBaseline: boolean;
  isSetUp: boolean;
  awaitsBeforeTrial: boolean;
  /** What the agent will be told at the next chance. */
  unsaid: Message[];
  /** What it will be told with its next results. They are no reason to send it back to work. */
  notes: string[];
  approved: string[];
  /** Calls that no rule matches: those put to the person at the terminal, and those that they let run. */
  unmatched: { asked: string[]; allowed: string[] };
  /** Calls that were refused for now, and left for a person to make after the run. */
  deferred: string[];
  lastDenied: string | null;

  saidIncomplete: boolean;
  saidBlocked: boolean;
  fixRounds: number;
  trials: Trials;
  toldDoubts: boolean;
  /** Set while the reviewer has the agent's place. */
  review: {
    /** The verdict, if the reviewer approves. */
    pass: Ending;
    reminded: boolean;
    /** Messages from the user that wait for the agent to be back. */
    forAgent: Message[];
  } | null;
  planReminded: boolean;
  /** How long the agent has been free to plan. */
  planningTime: number;
  /** When the agent first stopped for background work, if no call has come since. */
  idleSince: number | null;
  /** Background tasks that were waited for in vain. */
  endless: string[];
  /** What the agent had put off when it last stopped. */
  scheduled: ScheduledPrompt[];
  /** The ids of the scheduled prompts that it was told not to wait for. */
  remindedOf: string[];

  recovery: {
    reason: string;
    action: RecoveryAction;
    startedAt: number;
    /** The agent has received the nudge, so later output counts as progress. */
    delivered: boolean;
  } | null;
  restarts: number;
  reduced: boolean;
  startedFresh: boolean;
  providers: Partial<Record<AgentName, Provider>>;
  /** Why the lead has left the work to its stand-in, if it has. */
  gaveWay: Takeover['cause'] | null;
  /** The last provider fault, until the model answers again. */
  outage: string | null;
  pressure: Pressure;
}

export const NO_AGENT: State['agent'] = {
  alive: false,
  resumed: false,
  prompted: false,
  inTurn: false,
  promptQueued: false,
  compacting: false,
  blockedStops: 0,
};

export function initialState(
  { settings, approved, sightings = [], writesList = false }: Constants,
  now: number,
): State {
  return {
    phase: { name: 'preparing' },
    stage: 'implement',
    now,
    clock: 0,
    sleptMs: 0,
    lastProgress: 0,
    lastHeartbeat: 0,
    reported: { state: 'starting', activity: 'working' },
    agent: { ...NO_AGENT },
    everHeard: false,
    lanes: [],
    openStop: null,
    held: [],
    queued: [],
    paused: false,
    awaitsBaseline: false,
    isSetUp: false,
    awaitsBeforeTrial: false,
    unsaid: [],
    notes: [],
    approved: [...approved],
    unmatched: { asked: [], allowed: [] },
    deferred: [],
    lastDenied: null,
    saidIncomplete: false,
    saidBlocked: false,
    fixRounds: 0,
    trials: { sightings },
    toldDoubts: false,
    review: null,
    planReminded: false,
    planningTime: 0,
    idleSince: null,
    endless: [],
    scheduled: [],
    remindedOf: [],
    recovery: null,
    restarts: 0,
    // An agent that may only read is refused subagents, so it is offered none.
    reduced: writesList,
    startedFresh: false,
    // The names of models are those of the first agent, also where another leads this run.
    providers: { [settings.agent ?? DEFAULT_AGENT]: providerWith([settings.model ?? null, ...settings.fallbackModel]) },
    gaveWay: null,
    outage: null,
    pressure: {},
  };
}
