import type { Action } from '../core/decision.js';
import type { Command, Kind } from '../shell/effects.js';
import { isOnPath } from '../shell/identify.js';
import type { Part } from './parts.js';

const ASK = 'say in your last message that it is needed';

export const RULE_REASONS: Record<Action, string> = {
  allow: 'The policy allows it.',
  deny: `The policy forbids this. Reach the goal another way, or ${ASK}.`,
  escalate: 'This needs the approval of a person.',
};

const STAY_LOCAL = `Work from what is on this machine, such as installed packages, or ${ASK}.`;
const WAYS_ROUND: Partial<Record<Kind, string>> = {
  'inline-code':
    'It is inline code. Put the code in a script file in the project, run that file, and remove it when you are done.',
  'fetched-package':
    'It fetches a package to run it. If the project should depend on it, add it and run the installed binary. If not, do without it.',
  'temp-program':
    'It runs a file from the temp folder. Put the script or the build in the project under a new name, and run it there.',
};

/** Why the default refused a part, and what to do instead. */
export function unmatchedReason(part: Part, action: Action): string {
  if (action === 'allow') return 'No rule matches, and the policy allows by default.';
  if (action === 'escalate') return 'No rule allows this, so it needs the approval of a person.';
  return `No rule allows this. ${wayRoundOf(part)}`;
}

function wayRoundOf(part: Part): string {
  if (part.type === 'command') return wayRoundCommand(part.command);
  if (part.type === 'fetch') return STAY_LOCAL;
  return `Do without this ${part.type === 'tool' ? 'tool' : 'path'}, or ${ASK}.`;
}

function wayRoundCommand(command: Command): string {
  const byKind = command.kinds.map((kind) => WAYS_ROUND[kind]).find(Boolean);
  if (byKind) return byKind;
  if (command.hosts.length > 0) return STAY_LOCAL;
  if (/^(pkill|killall)$/.test(command.name))
    return 'End only a process that you started: with TaskStop if you have it, or with kill and its id.';
  if (!isOnPath(command) && !command.interpreted && !command.kinds.includes('project-program')) {
    return `It is a program outside the project. If it is on PATH, call it by its bare name; if not, ${ASK}.`;
  }
  return `Use the project's own tools and scripts, or ${ASK}.`;
}

export function unknownReason(why: string, wayRound = 'Write the command out in plain words.'): string {
  return `What this does cannot be known before it runs: ${why}. ${wayRound}`;
}

export function unparsedReason(why: string): string {
  return `This call cannot be judged: ${why}. Mend it, or split it into simpler calls.`;
}
