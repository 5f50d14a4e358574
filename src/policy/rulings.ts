import type { Call } from '../core/call.js';
import { asText } from '../core/fields.js';
import { oneLine } from '../core/text.js';
import { isJudgedByName } from '../profiles/actions.js';
import { readCall } from '../profiles/profiles.js';
import { type Command, showCommand } from '../shell/effects.js';
import { childOf } from '../shell/files.js';
import type { Places } from '../shell/places.js';
import { isWithin } from '../system/within.js';
import { dataLostBy, dataStashedBy } from './hazards/data.js';
import { processesHitBy } from './hazards/processes.js';
import { followStashes } from './hazards/stashes.js';
import { waysOutOf } from './hazards/tool-inputs.js';
import { judgeCommand, judgePart, type Ruling } from './part-rulings.js';
import { type Part, partsOfActions } from './parts.js';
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
  const { actions, aliases = [undefined] } = readCall(call);
  const parts = withLinks(partsOfActions(actions, places, call));
  const rulings = parts.flatMap((part) => judgePart(policy, part, places));
  const ofTool = aliases.flatMap((alias) => judgePart(policy, { type: 'tool', name: call.tool, alias }, places));
  if (isJudgedByName(actions)) return [...ofTool, ...rulings];
  // A rule on a tool such as the shell can refuse it whole. One that allows it only stands in for the default.
  const byRule = ofTool.filter(({ by }) => by === 'rule');
  const refusals = byRule.filter(({ action }) => action !== 'allow');
  if (refusals.length > 0) return [...refusals, ...rulings];
  const [byTool] = byRule;
  if (byTool === undefined || byRule.length < ofTool.length) return rulings;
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
