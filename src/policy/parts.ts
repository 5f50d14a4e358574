import { posix } from 'node:path';
import type { Call } from '../core/call.js';
import type { ToolAction } from '../profiles/actions.js';
import { readCall } from '../profiles/profiles.js';
import { accessOf, MAX_PATH, type Reach } from '../shell/access.js';
import { analyseLine } from '../shell/analyse.js';
import type { Access, Command, Effects, Unknown } from '../shell/effects.js';
import { absoluteFrom, childOf, realPath } from '../shell/files.js';
import type { Places } from '../shell/places.js';
import { hostOf } from '../shell/programs/network.js';
import type { Hazard } from './hazards/hazard.js';

/** One thing that a call does, which is judged by itself. */
export type Part =
  | { type: 'command'; command: Command }
  | { type: 'access'; access: Access }
  | { type: 'fetch'; host: string }
  /** Rules on the `alias` cover the tool too. */
  | { type: 'tool'; name: string; alias?: string }
  | { type: 'line'; text: string }
  | Hazard
  | ({ type: 'unknown' | 'unparsed' } & Unknown);

/** The commands, paths and hosts of a call. Its tool and its hazards are not among them. */
export function partsOf(call: Call, places: Places): Part[] {
  return partsOfActions(readCall(call).actions, places, call);
}

export function partsOfActions(
  actions: ToolAction[],
  places: Places,
  { tool = '', cwd = '.' }: Partial<Call> = {},
): Part[] {
  const start = realPath(places.files, absoluteFrom(places.project, cwd));
  const lacks = (field: string): Part[] => [{ type: 'unparsed', text: tool, why: `it has no usable ${field}` }];
  const touch = (mode: Access['mode'], path: string, reach?: Reach): Part[] => {
    if (!path || path.length > MAX_PATH || path.includes('\0')) return lacks('path');
    const absolute = absoluteFrom(
      start,
      path.replace(/^~(?=\/|$)/, () => places.home),
    );
    // An agent may tidy `..` away before it opens a path, and the kernel does not.
    const spellings = absolute.includes('/..') ? [absolute, posix.normalize(absolute)] : [absolute];
    return spellings.map((each) => ({ type: 'access', access: accessOf(places, mode, each, reach) }));
  };

  return actions.flatMap((action): Part[] => {
    switch (action.type) {
      case 'read':
      case 'write':
      case 'edit':
      case 'remove': {
        const path = action.fromRoot ? childOf(places.project, action.path) : action.path;
        return touch(action.type === 'read' ? 'read' : 'write', path, { itself: action.type === 'remove' });
      }
      case 'list':
        return touch('read', `${posix.dirname(searched(action.path, action.glob))}/…`);
      case 'search':
        return [
          ...touch('read', action.path, { tree: true }),
          ...(action.glob ? touch('read', searched(action.path, action.glob)) : []),
        ];
      case 'fetch': {
        const host = hostOf(action.address);
        return host === undefined ? lacks('address') : [{ type: 'fetch', host }];
      }
      case 'run': {
        const { line, isBash } = action;
        const parts = partsOfLine(line, analyseLine(line, start, places));
        return isBash ? parts : [...parts, { type: 'unknown', text: line, why: 'only bash syntax is understood' }];
      }
      case 'unreadable':
        return lacks(action.lacks);
      default:
        return [];
    }
  });
}

function searched(path: string, glob: string): string {
  return glob.startsWith('~') ? glob : absoluteFrom(path, glob);
}

function partsOfLine(line: string, { commands, accesses, unknowns, unparsed }: Effects): Part[] {
  if (unparsed !== undefined) return [{ type: 'unparsed', text: line, why: unparsed }];
  return [
    ...commands.map((command) => ({ type: 'command' as const, command })),
    ...accesses.map((access) => ({ type: 'access' as const, access })),
    ...unknowns.map((unknown) => ({ type: 'unknown' as const, ...unknown })),
    { type: 'line', text: line },
  ];
}

export function changesFiles(part: Part): boolean {
  return part.type === 'access'
    ? part.access.mode === 'write'
    : part.type === 'command' && part.command.changes === 'files';
}
