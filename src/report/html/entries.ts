import type { JournalEvent } from '../../core/events.js';
import { describeCheck, describeRecovery, RECOVERY_ACTIONS } from '../phrases.js';

/** One line of the timeline. Only `plain` ones, the allowed calls, are thinned out in a long run. */
export interface Entry {
  tone: 'plain' | 'info' | 'good' | 'warn' | 'bad';
  label: string;
  text: string;
  detail?: string | null;
}

type Describers = {
  [Type in JournalEvent['type']]?: (event: Extract<JournalEvent, { type: Type }>, root: string) => Entry;
};

const DECISIONS = {
  allow: { tone: 'plain', label: 'allowed' },
  deny: { tone: 'bad', label: 'denied' },
  escalate: { tone: 'warn', label: 'escalated' },
} as const;

const FEEDBACK = {
  checks: 'The work went back to the agent',
  loop: 'The agent was told that it repeats itself',
  failures: 'The agent was told that its calls keep failing',
  plan: 'The agent was told about the plan',
};

const DESCRIBERS: Describers = {
  agent_started: ({ resumed, model }) => info('agent', resumed ? 'Claude Code resumed' : 'Claude Code started', model),
  dialog: ({ name, answer }) => info('dialog', name, `Answered: ${answer}`),
  decision: ({ decision, tool, call, rule, reason }, root) => ({
    ...DECISIONS[decision],
    text: call.startsWith(`${tool} ${root}/`) ? call.replace(` ${root}/`, ' ') : call,
    detail: decision === 'allow' ? null : `${reason} Rule: ${rule}`,
  }),
  held: ({ call }) => warn('waiting', call),
  released: ({ answer }) => info('answer', answer ? `The held call was ${answer}` : 'The call is no longer held'),
  question: ({ text }) => warn('question', text),
  control: ({ control }) => info('person', control.action, 'text' in control ? control.text : null),
  plan_read: ({ plan }) => info('plan', plan === null ? 'No plan was written' : 'The plan was written', plan),
  stop: ({ message }) => info('agent', 'The agent ended its turn', message),
  checked: ({ checks, tampered }) => ({
    tone: tampered.length === 0 && checks.every(({ status }) => status === 'passed') ? 'good' : 'bad',
    label: 'checks',
    text: checks.map((check) => `${check.command} ${describeCheck(check)}`).join('; ') || 'None were run',
    detail: tampered.length > 0 ? `Protected files changed: ${tampered.join(', ')}` : null,
  }),
  told: ({ about }) => info('feedback', FEEDBACK[about]),
  provider_fault: ({ fault, message }) => warn('provider', fault, message),
  compaction: ({ active }) => info('agent', active ? 'Compacting its context' : 'Finished compacting'),
  agent_exited: ({ exitCode, signal }) => info('agent', `Claude Code exited (${signal ?? `code ${exitCode}`})`),
  recovery_started: ({ action, reason }) => warn('recovery', RECOVERY_ACTIONS[action], reason),
  recovery_ended: ({ recovery }) => ({
    tone: recovery.outcome === 'recovered' ? 'good' : 'bad',
    label: 'recovery',
    text: describeRecovery(recovery),
  }),
  breaker: ({ model, state }) => warn('breaker', `${model ?? 'The default model'}: ${state.replace('_', ' ')}`),
  warning: ({ text }) => warn('warning', text),
};

/** Names files from `root`. Undefined for bookkeeping, and for an event that this version does not know. */
export function describeEvent(event: JournalEvent, root: string): Entry | undefined {
  const describe = DESCRIBERS[event.type] as ((event: JournalEvent, root: string) => Entry) | undefined;
  try {
    const entry = describe?.(event, root);
    return typeof entry?.text === 'string' ? entry : undefined;
  } catch {
    return undefined;
  }
}

function info(label: string, text: string, detail?: string | null): Entry {
  return { tone: 'info', label, text, detail };
}

function warn(label: string, text: string, detail?: string | null): Entry {
  return { tone: 'warn', label, text, detail };
}
