import { formatDuration, MINUTE, SECOND } from '../core/duration.js';
import type { Activity, Observation, RunState, Timed } from '../core/events.js';
import { isKeptWaiting, waitsForPerson } from './detectors/stall.js';
import { conclude, type Draft, record, timeLeft } from './draft.js';
import { unavailable, watchProvider } from './provider.js';
import { watchForStall } from './recovery.js';
import { giveUpTrial } from './rounds.js';
import { finishStage, watchBackground } from './stops.js';

/** Ticks come far more often than this, so in a longer gap the supervisor was not there to hear the agent. */
const LONGEST_GAP = 5 * SECOND;
const HEARTBEAT = 5 * SECOND;
const PLANNING_LIMIT = 10 * MINUTE;

export function advanceClock({ state }: Draft, event: Timed<Observation>): void {
  const slept = event.type === 'slept' ? event.ms : 0;
  const awake = Math.min(Math.max(0, event.at - state.now - slept), LONGEST_GAP);
  state.clock += awake;
  state.sleptMs += slept;
  state.now = event.at;
  if (state.stage === 'plan' && state.phase.name === 'working' && !isKeptWaiting(state)) state.planningTime += awake;
}

export function onTick(draft: Draft): void {
  const { state, constants } = draft;
  const { phase } = state;
  if (state.clock - state.lastHeartbeat >= HEARTBEAT) {
    state.lastHeartbeat = state.clock;
    record(draft, { type: 'heartbeat' });
  }

  if (timeLeft(draft) <= 0) {
    if (!giveUpTrial(draft)) missDeadline(draft);
  } else if (isKeptWaiting(state) || (constants.interactive && !state.agent.inTurn)) {
    state.lastProgress = state.clock;
  } else if (phase.name === 'provider') {
    watchProvider(draft, phase);
  } else if (phase.name === 'background') {
    watchBackground(draft, phase.tasks);
  } else if (phase.name === 'working' && isPlanningOver(draft)) {
    state.planReminded = true;
    finishStage(draft);
  } else if (phase.name === 'working') {
    watchForStall(draft);
  }
}

function isPlanningOver({ state, constants }: Draft): boolean {
  if (constants.writesList) return false;
  return state.stage === 'plan' && state.agent.alive && !constants.interactive && state.planningTime >= PLANNING_LIMIT;
}

function missDeadline(draft: Draft): void {
  const { state, constants } = draft;
  if (state.outage !== null) {
    conclude(draft, unavailable(draft));
    return;
  }
  const [held] = state.held;
  const during = held ? 'a call waited for an answer' : state.paused ? 'the run was paused' : describeStage(draft);
  const summary = `The deadline of ${formatDuration(constants.timeout)} passed while ${during}.`;
  conclude(draft, { reason: 'deadline', summary, trigger: held?.call ?? null });
}

function describeStage({ state, constants }: Draft): string {
  const isPreparing = state.phase.name === 'preparing';
  if (isPreparing && constants.settings.setup !== undefined && !state.isSetUp) return 'the setup ran';
  if (isPreparing || state.awaitsBaseline) return "Chaperone read the project's files. Have git ignore large data";
  return state.phase.name === 'checking' && !constants.writesList ? 'the checks ran' : 'the agent worked';
}

/** Journals every change in what `status` would say. */
export function reportStatus(draft: Draft): void {
  const { state } = draft;
  if (state.phase.name === 'ended') return;
  const status = { state: runState(draft), activity: activity(draft) };
  if (status.state === state.reported.state && status.activity === state.reported.activity) return;
  state.reported = status;
  record(draft, { type: 'status', ...status });
}

function runState({ state, constants }: Draft): RunState {
  if (state.held.length > 0) return 'waiting';
  if (state.paused) return 'paused';
  return state.everHeard || (constants.interactive && state.agent.alive) ? 'running' : 'starting';
}

function activity({ state, constants }: Draft): Activity {
  if (state.phase.name === 'checking') return 'checking';
  if (waitsForPerson(state) || (constants.interactive && !state.agent.inTurn)) return 'waiting_for_person';
  if (state.phase.name === 'provider') return 'waiting_for_provider';
  if (state.phase.name === 'background') return 'waiting_for_background';
  if (state.recovery) return 'recovering';
  if (state.agent.compacting) return 'compacting';
  return state.clock - state.lastProgress >= constants.settings.guardian.quietAfter ? 'quiet' : 'working';
}
