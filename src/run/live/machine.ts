import type { Answer, Supervisor } from '../../core/agent.js';
import { codeOf, messageOf } from '../../core/errors.js';
import { type Control, type Ending, isPulse, type JournalEvent, type Observation } from '../../core/events.js';
import type { Constants } from '../../supervisor/constants.js';
import { refusalOf } from '../../supervisor/controls.js';
import type { Effect } from '../../supervisor/effects.js';
import { initialState } from '../../supervisor/state.js';
import { step } from '../../supervisor/step.js';
import { createSleepMeter } from '../../system/awake-time.js';
import { OUT_OF_SPACE } from '../../system/expected-errors.js';
import type { Recorder } from './recorder.js';

/** The effects that reach beyond the journal and the agent's waiting requests. */
export type Deed = Exclude<Effect, { type: 'record' | 'answer' }>;

export interface Machine extends Omit<Supervisor, 'judge'> {
  steer(control: Control): string | undefined;
}

/** Feeds the state machine one event at a time, and writes what it concludes before anything is done about it. */
export function driveMachine(constants: Constants, recorder: Recorder, perform: (deed: Deed) => void): Machine {
  const waiting = new Map<number, (answer: Answer) => void>();
  const queue: Observation[] = [];
  let state = initialState(constants, Date.now());
  let requests = 0;
  const measureSleep = createSleepMeter();

  function observe(event: Observation): void {
    if (queue.push(event) > 1) return;
    for (let next = queue[0]; next; next = queue[0]) {
      try {
        take(next, recorder.record);
      } catch (error) {
        // The step that failed has not happened. Its request is answered by the ended machine, with a refusal.
        take(faultOf(error), recorder.recordAnyway);
        take(next, recorder.recordAnyway);
      } finally {
        queue.shift();
      }
    }
  }

  function take(observation: Observation, record: Recorder['record']): void {
    const at = Date.now();
    // Whatever comes first after waking must not find the deadline passed.
    const ms = measureSleep();
    if (ms > 0) takeAt(at, { type: 'slept', ms }, record);
    takeAt(at, observation, record);
  }

  function takeAt(at: number, observation: Observation, record: Recorder['record']): void {
    const next = step(constants, state, { ...observation, at });
    const events: JournalEvent[] = next.effects.flatMap((effect) =>
      effect.type === 'record' ? [{ ...effect.event, at }] : [],
    );
    if (state.phase.name !== 'ended') record(isPulse(observation) ? events : [{ ...observation, at }, ...events]);
    state = next.state;
    for (const effect of next.effects) {
      if (effect.type === 'answer') answer(effect.request, effect.answer);
      else if (effect.type !== 'record') perform(effect);
    }
  }

  function answer(request: number, given: Answer): void {
    const respond = waiting.get(request);
    waiting.delete(request);
    respond?.(given);
  }

  return {
    observe,
    answer,
    fail: (error) => observe(faultOf(error)),
    expect(respond): number {
      waiting.set(++requests, respond);
      return requests;
    },
    steer(control): string | undefined {
      const refusal = refusalOf(state, control);
      if (refusal === undefined) observe({ type: 'control', control });
      return refusal;
    },
  };
}

function faultOf(error: unknown): { type: 'fault' } & Ending {
  const trigger = messageOf(error);
  return OUT_OF_SPACE.includes(codeOf(error) ?? '')
    ? {
        type: 'fault',
        reason: 'resources',
        summary: 'The disk is full, so nothing more could be journaled or allowed.',
        trigger,
      }
    : { type: 'fault', reason: 'internal_error', summary: 'The supervisor met an error, and ended the run.', trigger };
}
