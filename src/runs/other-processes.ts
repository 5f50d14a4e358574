import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { findOnPort, listNamedProcesses, type NamedProcess } from '../process/lookup.js';
import type { ProcessChoice } from '../shell/effects.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { compileRegex, SlowRegexError } from '../system/regex.js';

const LARGEST_PID_FILE = 4096;
/** Linux cuts a process's name here. */
const NAME_LENGTH = 15;

/** The chosen processes that are not the run's own. Undefined where that cannot be found out. */
export function findOthers(choice: ProcessChoice, listOwn: () => number[]): NamedProcess[] | undefined {
  const chosen = choose(choice, listNamedProcesses());
  if (chosen === undefined || chosen.length === 0) return chosen;
  // Listed second, so that a process which the run has only just started is among them.
  const own = new Set(listOwn());
  return chosen.filter(({ pid }) => !own.has(pid));
}

function choose(choice: ProcessChoice, all: NamedProcess[]): NamedProcess[] | undefined {
  const withIds = (pids: number[]): NamedProcess[] => all.filter(({ pid }) => pids.includes(pid));
  switch (choice.by) {
    case 'id':
      return withIds([choice.pid]);
    case 'group':
      return all.filter(({ pid, session }) => pid === choice.pid || session === choice.pid);
    case 'file': {
      const pids = tolerate(OUT_OF_REACH, () => readIds(choice.path));
      return pids && withIds(pids);
    }
    case 'port':
      return withIds(
        findOnPort(
          choice.port,
          choice.listeners,
          all.map(({ pid }) => pid),
        ),
      );
    case 'name': {
      const wanted = basename(choice.name).toLowerCase();
      return all.filter(({ name, commandLine }) =>
        [name, basename(commandLine.split(' ')[0] ?? '')].some((each) =>
          [wanted, wanted.slice(0, NAME_LENGTH)].includes(each.toLowerCase()),
        ),
      );
    }
    case 'pattern':
      return matching(all, choice.pattern, choice.whole);
    case 'unknown':
      return undefined;
  }
}

/** Undefined if the pattern cannot be matched here as `pkill` would match it. */
function matching(all: NamedProcess[], source: string, whole: boolean): NamedProcess[] | undefined {
  // JavaScript would read POSIX classes and word edges as other things.
  if (/\[:\w+:\]|\\[<>]/.test(source)) return undefined;
  try {
    const pattern = compileRegex(source, 'i');
    return all.filter(({ name, commandLine }) => pattern.test((whole && commandLine) || name));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof SlowRegexError) return undefined;
    throw error;
  }
}

/** A file that is not there yet names no process of the user's. Undefined if it is no list of ids. */
function readIds(path: string): number[] | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) return [];
  if (!stats.isFile() || stats.size > LARGEST_PID_FILE) return undefined;
  return readFileSync(path, 'utf8').match(/\d+/g)?.map(Number) ?? [];
}
