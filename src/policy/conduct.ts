// What a call does to the project, apart from whether a policy allows it.

import type { Call } from '../core/call.js';
import type { Decision, Reach } from '../core/decision.js';
import { isJudgedByName, type ToolAction } from '../profiles/actions.js';
import { readCall } from '../profiles/profiles.js';
import { COMPUTED, type Command } from '../shell/effects.js';
import { isOnPath } from '../shell/identify.js';
import { placesOf, type Surroundings } from '../shell/places.js';
import { setOf } from '../shell/program.js';
import { isWithin } from '../system/within.js';
import { type Part, partsOf } from './parts.js';

/** They change nothing, unless the analysis finds a path that they write or a command that they run. */
const READERS = setOf(`cat head tail nl wc ls tree stat file du find fd grep egrep rg sed cut tr sort uniq diff cmp jq
  echo printf pwd cd basename dirname realpath readlink which test [ true false xargs rtk`);
const GIT_READERS = setOf('status diff log show blame grep ls-files ls-tree rev-parse cat-file');
/** With these options a reader can write a file that the line does not name, such as one named in a script. */
const UNSEEN_WRITES = new Map([
  ['sed', /^(-f|--fi.*)$/],
  ['file', /^(-C|--co.*)$/],
  ['tree', /^-R$/],
]);
/** An argument can make these write or run something, so each must be known before the line runs. */
const ARMED_BY_ARGUMENTS = setOf('sed find fd sort uniq tree file rg git');

export interface Conduct extends Reach {
  /** It is known to change nothing. */
  onlyReads: boolean;
}

/** For a call that was not denied. It throws where the call cannot be read. */
export function conductOf(call: Call, surroundings: Surroundings): Conduct {
  const places = placesOf(surroundings);
  const { actions } = readCall(call);
  if (isJudgedByName(actions)) {
    const does = (type: ToolAction['type']): boolean => actions.some((action) => action.type === type);
    return { onlyReads: does('idle'), runs: does('helper') ? 'programs' : 'nothing', written: [] };
  }
  const parts = partsOf(call, places);
  const paths = parts.flatMap((part) =>
    part.type === 'access' && part.access.mode === 'write' ? [part.access.path] : [],
  );
  return {
    onlyReads: parts.every(isReading),
    runs: findWhatRuns(parts),
    written: paths
      .filter((path) => isWithin(places.project, path))
      .map((path) => path.slice(places.project.length + 1)),
  };
}

function findWhatRuns(parts: Part[]): Reach['runs'] {
  if (parts.every(({ type }) => type === 'access')) return 'nothing';
  const names = parts.filter((part) => !isReading(part)).map((part) => part.type === 'command' && part.command.name);
  if (names.includes('git')) return 'git';
  return names.every((name) => name === 'sleep') ? 'nothing' : 'programs';
}

function isReading(part: Part): boolean {
  if (part.type === 'access') return part.access.mode === 'read';
  if (part.type !== 'command') return part.type === 'line' || part.type === 'fetch';
  const { name, words, changes } = part.command;
  const isKnown = name === 'git' ? GIT_READERS.has(words[0] ?? '') : READERS.has(name);
  return isKnown && changes === undefined && isOnPath(part.command) && !mayWriteUnseen(part.command);
}

function mayWriteUnseen({ name, options, argv }: Command): boolean {
  if (ARMED_BY_ARGUMENTS.has(name) && argv.some((word) => word.startsWith(COMPUTED))) return true;
  return options.some((option) => UNSEEN_WRITES.get(name)?.test(option.name));
}

export type Reader = Pick<Decision, 'rule' | 'reason'>;

export const REVIEWER: Reader = {
  rule: 'built in: review',
  reason: 'A reviewer may only read. The checks have been run already.',
};

/** A reader may make only those calls that the policy allows and that only read. Nobody is asked on its behalf. */
export function restrictToReading(decision: Decision, { onlyReads }: Conduct, reader: Reader): Decision {
  if (decision.decision === 'deny' || (decision.decision === 'allow' && onlyReads)) return decision;
  return { ...decision, ...reader, decision: 'deny', unmatched: false };
}
