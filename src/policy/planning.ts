import { posix } from 'node:path';
import type { Call } from '../core/call.js';
import type { Decision } from '../core/decision.js';
import { PLAN_FILE } from '../core/layout.js';
import { childOf, realPath } from '../shell/files.js';
import type { Places, Surroundings } from '../shell/places.js';
import { judgeWith } from './judge.js';
import type { Ruling } from './part-rulings.js';
import type { Policy } from './policy.js';

const RULE = 'built in: plan stage';
const ADVICE = `This is the plan stage: read what you need, and write only ${PLAN_FILE}. Changes come after the plan.`;
/** Enough to write a plan from a shell, under a policy that allows none of them. */
const PLAIN_WRITERS = ['mkdir', 'touch', 'cat', 'echo', 'printf', 'tee'];

/** In the plan stage the agent reads as the policy allows, and writes the plan alone. */
export function judgePlanning(policy: Policy, call: Call, context: Surroundings): Decision {
  // The sandbox would let unknown code write the project.
  return judgeWith(policy, call, { ...context, sandbox: undefined }, restrict);
}

function restrict(rulings: Ruling[], { project, files }: Places): Ruling[] {
  // The plan's own name is not followed: a symlink there must not open another file.
  const folder = realPath(files, childOf(project, posix.dirname(PLAN_FILE)));
  const plan = childOf(folder, posix.basename(PLAN_FILE));
  const isPlan = ({ part }: Ruling): boolean =>
    part.type === 'access' &&
    part.access.mode === 'write' &&
    (part.access.path === plan || (part.access.path === folder && makesFolders && !part.access.tree));
  const makesFolders = rulings.some(({ part }) => part.type === 'command' && part.command.name === 'mkdir');
  const writesPlan = rulings.some(isPlan);

  return rulings.map((ruling): Ruling => {
    const { part } = ruling;
    const command = part.type === 'command' ? part.command : undefined;
    const isPlainWriter = ruling.by === 'default' && !command?.path && PLAIN_WRITERS.includes(command?.name ?? '');
    if (isPlan(ruling) || (writesPlan && (isPlainWriter || (part.type === 'tool' && rulings.length === 2)))) {
      return {
        part,
        action: 'allow',
        by: 'rule',
        builtIn: 'plan',
        rule: RULE,
        reason: 'The plan may always be written.',
      };
    }
    const changes = part.type === 'access' ? part.access.mode === 'write' : command?.changes !== undefined;
    return changes && ruling.builtIn !== 'agent_note'
      ? { part, action: 'deny', by: 'rule', builtIn: 'plan', rule: RULE, reason: ADVICE }
      : ruling;
  });
}
