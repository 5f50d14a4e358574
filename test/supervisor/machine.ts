import { defaultSettings } from '../../src/config/defaults.js';
import { lineupOf } from '../../src/core/lineup.js';
import { profileOf } from '../../src/profiles/profiles.js';
import { initialState } from '../../src/supervisor/state.js';
import { step } from '../../src/supervisor/step.js';

export const START = Date.UTC(2030, 0, 1);
export const MINUTE = 60_000;

export const lineupFor = (settings, spent = []) =>
  Object.fromEntries(
    Object.entries(lineupOf(settings, undefined, spent)).map(([key, name]) => [
      key,
      typeof name === 'string' ? { name, ...profileOf(name) } : name,
    ]),
  );

export const constantsWith = (settings = {}, constants = {}) => ({
  settings: { ...defaultSettings(), ...settings },
  agent: settings.screenOnly
    ? { announcesCalls: false, blockableStops: 0 }
    : { announcesCalls: true, blockableStops: 8 },
  lineup: lineupFor({ ...defaultSettings(), ...settings }),
  checks: ['npm test'],
  maxDenials: 3,
  deadline: START + 40 * MINUTE,
  timeout: 40 * MINUTE,
  interactive: false,
  plansFirst: false,
  withTrials: true,
  withReview: false,
  approved: [],
  seed: 1,
  ...constants,
});

export const check = (status) => ({ command: 'npm test', status, exitCode: 1, outputTail: '', suggestedFix: null });

/** The pure machine, with an agent that has started and taken its prompt. Minutes pass in microseconds. */
export function machine(settings = {}, more = {}, prepared = {}) {
  const constants = constantsWith(settings, more);
  let state = initialState(constants, START);
  let now = START;
  let requests = 0;
  const effects = [];

  function send(event) {
    const next = step(constants, state, { request: ++requests, ...event, at: now });
    state = next.state;
    effects.push(...next.effects);
    return next.effects.find(({ type, request }) => type === 'answer' && request === requests)?.answer;
  }
  const records = (type) => effects.flatMap(({ event }) => (event?.type === type ? [event] : []));
  const call = (command, { decision = 'allow', writes = false, unmatched = false, ...fields } = {}) =>
    send({
      ...{ type: 'call', via: 'hook', agent: 'main', tool: 'Bash', input: { command }, cwd: '/', key: command },
      judgement: { decision, rule: 'rule', part: command, reason: 'because', unmatched, writes },
      ...fields,
    });
  function startAgent() {
    send({ type: 'agent_started', process: { pid: 1, startTime: '1' }, sessionId: 's', model: null, resumed: false });
    send({ type: 'prompt' });
  }

  send({ type: 'prepared', ...prepared });
  startAgent();
  return {
    send,
    call,
    records,
    startAgent,
    now: () => now,
    deeds: (type) => effects.filter((effect) => effect.type === type),
    reason: () => records('verdict')[0]?.reason,
    activity: () => records('status').at(-1).activity,
    /** One reply with one call, through to its result. */
    reply(command, { result = '', failed = false, polling = false, agent = 'main', ...fields } = {}) {
      call(command, { agent, ...fields });
      return send({
        type: 'batch',
        agent,
        outcomes: [{ key: command, label: command, fingerprint: command + result, failed, polling }],
      });
    },
    stop: (fields = {}) => send({ type: 'stop', message: null, background: [], ...fields }),
    checked: (status) =>
      send({ type: 'checked', checks: [check(status)], tampered: [], unchanged: false, weakenedTests: [] }),
    wait(milliseconds, each = () => {}) {
      for (const end = now + milliseconds; now < end; each()) {
        now += 1000;
        send({ type: 'tick' });
      }
    },
    /** The supervisor is awake, and too busy to tick. */
    block(milliseconds) {
      now += milliseconds;
      send({ type: 'tick' });
    },
    sleep(ms) {
      now += ms;
      send({ type: 'slept', ms });
      send({ type: 'tick' });
    },
  };
}
