import { UsageError } from '../../core/errors.js';
import type { Control } from '../../core/events.js';
import { offerFor } from '../../policy/allow/offer.js';
import { createGate } from '../5-judge-calls.js';
import type { RunContext } from '../live/context.js';
import type { Machine } from '../live/machine.js';
import { isRunsPolicy, refuseIfInUse, writeRules } from './amend.js';
import { readCalls } from './refusals.js';
import { findTarget, surroundingsNow } from './target.js';

type Approval = Extract<Control, { action: 'approve' | 'deny' }>;

/**
 * Carries out `approve --always`, or throws and leaves the call waiting.
 * The supervisor writes the file itself, so the only change that it excuses is one that it made.
 */
export async function approveAlways(
  context: RunContext,
  machine: Machine,
  control: Approval,
): Promise<string | undefined> {
  const view = context.recorder.view();
  const held = view.held.find(({ callId }) => control.callId === undefined || callId === control.callId);
  if (!held) return machine.steer(control);
  if (held.kind === 'question') return 'the agent asks a question, and no rule can answer it';
  const calls = readCalls(context.folder, new Set(view.held.map(({ callId }) => callId)));
  await amendPolicy(context, machine, held.callId);
  const refusal = machine.steer({ ...control, callId: held.callId });
  // Other agents may wait with a call that the new rules allow.
  const gate = createGate(context);
  for (const [callId, call] of calls) {
    const isFreed = callId !== held.callId && isHeldByPolicy(context, callId) && gate(call).decision === 'allow';
    if (isFreed) machine.steer({ action: 'approve', callId });
  }
  return refusal;
}

async function amendPolicy(context: RunContext, machine: Machine, callId: number): Promise<void> {
  const { folder, hostEnv, secrets } = context;
  const view = context.recorder.view();
  const call = readCalls(folder, new Set([callId])).get(callId);
  if (!call || !isHeldByPolicy(context, callId)) {
    throw new UsageError("an ask rule in the agent's own settings holds this call, and no policy can lift that");
  }
  if (view.activity === 'checking') throw new UsageError('its checks are running. Try again when they have ended');
  const target = findTarget(view.started);
  if (!(await isRunsPolicy(view, target, secrets.mask))) {
    throw new UsageError(`${target.path} is not the policy that this run began with. Approve the call once instead`);
  }
  const { rules, obstacle } = offerFor(call, target, surroundingsNow(view, hostEnv));
  if (obstacle) throw new UsageError(`${obstacle} The call still waits, and can be approved once.`);
  if (rules.length === 0) return;
  refuseIfInUse(target, folder);
  const { policy, event } = await writeRules(view, target, rules, folder.state);
  context.inputs.policy = policy;
  machine.observe(event);
}

function isHeldByPolicy({ recorder }: RunContext, callId: number): boolean {
  return recorder.view().refused.some((call) => call.callId === callId && !call.askedByAgent);
}
