import type { Call } from '../core/call.js';
import { asText } from '../core/fields.js';
import { oneLine } from '../core/text.js';
import { type Command, showCommand } from '../shell/effects.js';
import { childOf } from '../shell/files.js';
import type { Places } from '../shell/places.js';
import { isWithin } from '../system/within.js';
import { dataLostBy, dataStashedBy } from './hazards/data.js';
import { processesHitBy } from './hazards/processes.js';
import { followStashes } from './hazards/stashes.js';
import { waysOutOf } from './hazards/tool-inputs.js';
import { judgeCommand, judgePart, type Ruling } from './part-rulings.js';
import { type Part, partsOf, sideEffectsOf } from './parts.js';
import type { Policy } from './policy.js';
import { rulesForCommand } from './rules/match.js';
import { winnerOf } from './rules/precedence.js';

export function rulingsOf(policy: Policy, call: Call, places: Places): Ruling[] {
  const rulings = judgeCall(policy, call, places);
  const commands = rulings.flatMap(({ part }) => (part.type === 'command' ? part.command : []));
  const accesses = rulings.flatMap(({ part }) => (part.type === 'access' ? part.access : []));
  const stashes = followStashes(commands, places.userData);
  const hazards = [
    ...waysOutOf(call, places.subagents ?? []),
    ...accesses.flatMap((access) => dataLostBy(access, places)),
    ...commands.flatMap((command) => dataStashedBy(command, places)),
    ...stashes.hazards,
    ...processesHitBy(commands, places.userData),
  ];
  return [
    ...rulings.map((ruling) => withPurpose(excuseDrop(policy, ruling, stashes.harmlessDrops, places), call)),
    ...hazards.flatMap((hazard) => judgePart(policy, hazard, places)),
  ];
}

/** The presets forbid dropping stashes to save the user's. One of the run's own is judged as if it were popped. */
function excuseDrop(policy: Policy, ruling: Ruling, harmless: Command[], places: Places): Ruling {
  const { part } = ruling;
  if (part.type !== 'command' || !harmless.includes(part.command) || policy.groups) return ruling;
  if (!winnerOf(rulesForCommand(policy.rules, part.command, places).sure)?.isPreset) return ruling;
  const [asPop] = judgeCommand(policy, part, { ...part.command, words: ['stash', 'pop'] }, places);
  return asPop?.action === 'allow' ? asPop : ruling;
}

/** An older policy's response may ask for the purpose, which is the agent's own description of the call. */
function withPurpose(ruling: Ruling, { input }: Call): Ruling {
  if (!ruling.reason.includes('{purpose}')) return ruling;
  const purpose = oneLine(asText(input.description) || 'not stated');
  return { ...ruling, reason: ruling.reason.replaceAll('{purpose}', () => purpose) };
}

function judgeCall(policy: Policy, call: Call, places: Places): Ruling[] {
  const tool: Part = { type: 'tool', name: call.tool };
  const judgeAll = (parts: Part[]): Ruling[] => withLinks(parts).flatMap((part) => judgePart(policy, part, places));
  const parts = partsOf(call, places);
  if (parts === undefined) return judgeAll([tool, ...sideEffectsOf(call, places)]);
  const rulings = judgeAll(parts);
  // A rule on a tool such as Bash can refuse it whole. One that allows it only stands in for the default.
  const byTool = judgePart(policy, tool, places).find(({ by }) => by === 'rule');
  if (byTool === undefined) return rulings;
  if (byTool.action !== 'allow') return [byTool, ...rulings];
  return rulings.map((ruling) => (ruling.by === 'default' ? { ...byTool, part: ruling.part } : ruling));
}

/** A path that is reached by a symlink is judged under both names. */
function withLinks(parts: Part[]): Part[] {
  return parts.flatMap((part) =>
    part.type === 'access' && part.access.link
      ? [part, { ...part, access: { ...part.access, path: part.access.link } }]
      : part,
  );
}

/** A part as a person would name it. */
export function showPart(part: Part, { project }: Pick<Places, 'project'>): string {
  if (part.type === 'command') return showCommand(part.command);
  if (part.type === 'fetch') return `fetch ${part.host}`;
  if (part.type === 'tool') return part.name;
  if (part.type !== 'access') return part.text;
  const { mode, path } = part.access;
  return `${mode} ${isWithin(project, path) ? path.slice(childOf(project, '').length) || '.' : path}`;
}
