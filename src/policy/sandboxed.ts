// What `sandboxed: allow` lets through, where the sandbox bounds what a command can do.

import { posix } from 'node:path';
import type { Call } from '../core/call.js';
import { isDisposable, isSurelyGenerated } from '../core/generated.js';
import { readCall } from '../profiles/profiles.js';
import { type Access, COMPUTED, type Command, isComputed } from '../shell/effects.js';
import { absoluteFrom, childOf, realPath } from '../shell/files.js';
import { type Places, type SandboxView, tempFolderOf } from '../shell/places.js';
import { isWithin } from '../system/within.js';
import type { Ruling } from './part-rulings.js';
import type { Policy } from './policy.js';
import { rulesForAccess, rulesForCommand } from './rules/match.js';
import { winnerOf } from './rules/precedence.js';
import type { Rule } from './rules/rule.js';

/** What the agent is told of a preset's refusal that `excuseFromPreset` narrows, by the rule's text. */
export const STILL_REFUSED: Record<string, string> = {
  'rm -rf': 'rm -rf outside /tmp and generated folders (use rm -r)',
  'git-discard': "git restore, git checkout -- FILE and git clean where they would discard the user's work",
  'git reset --hard': "git reset --hard to another commit or over the user's work",
};

interface Line {
  policy: Policy;
  places: Places;
  sandbox: SandboxView;
  /** The folders that its commands may run in. */
  folders: string[];
  writes: Access[];
}

export function loosenInSandbox(policy: Policy, call: Call, rulings: Ruling[], places: Places): Ruling[] {
  const { sandbox } = places;
  const isConfined = sandbox && readCall(call).actions.some((action) => action.type === 'run' && action.isBash);
  if (!isConfined || policy.sandboxed !== 'allow' || policy.groups) return rulings;
  const commands = rulings.flatMap(({ part }) => (part.type === 'command' ? part.command : []));
  const writes = rulings.flatMap(({ part }) =>
    part.type === 'access' && part.access.mode === 'write' ? part.access : [],
  );
  const line = {
    policy,
    places,
    sandbox,
    writes,
    folders: foldersOf(commands, absoluteFrom(places.project, call.cwd ?? '.'), places),
  };
  return rulings.map((ruling) => {
    const reason = ruling.action === 'allow' ? undefined : excuseFor(ruling, line);
    return reason === undefined
      ? ruling
      : { part: ruling.part, action: 'allow', by: 'rule', rule: 'sandboxed: allow', reason };
  });
}

function excuseFor({ part, by, builtIn }: Ruling, line: Line): string | undefined {
  const { policy, places, sandbox } = line;
  const bounded = 'No rule refuses it, and the sandbox bounds what it can do.';
  if (builtIn && by === 'rule') return undefined;
  if (part.type === 'unknown') return bounded;
  if (part.type === 'access') {
    const refusing = winnerOf(rulesForAccess(policy.rules, part.access, places));
    const isOpened = part.access.mode === 'write' && sandbox.writable.some((path) => isWithin(path, part.access.path));
    return isOpened && refusing?.isPreset && refusing.text === '/**'
      ? 'A person opened this path for writing.'
      : undefined;
  }
  if (part.type !== 'command' || part.command.kinds.includes('database-wipe')) return undefined;
  const { sure, possible } = rulesForCommand(policy.rules, part.command, places);
  // A computed word may not make it something that the user refused by name.
  if (by !== 'rule') return possible.every(({ isPreset }) => isPreset) ? bounded : undefined;
  const refusing = sure.filter(({ action }) => action !== 'allow');
  const excuses = refusing.map((each) => (each.isPreset ? excuseFromPreset(each, part.command, line) : undefined));
  return excuses.every(Boolean) ? excuses[0] : undefined;
}

function excuseFromPreset({ text }: Rule, command: Command, line: Line): string | undefined {
  if (text === 'rm -rf')
    return removesOnlyScratch(command, line) ? 'It removes only temporary or generated files.' : undefined;
  const discards = text === 'git-discard' || text === 'git reset --hard';
  return discards && sparesUsersWork(command, line) ? 'It discards only changes that the run itself made.' : undefined;
}

function removesOnlyScratch({ words }: Command, { places, sandbox, writes }: Line): boolean {
  const isTemporary = (path: string): boolean =>
    tempFolderOf(places, path) !== undefined && !isWithin(path, places.project);
  const isScratch = (path: string): boolean => {
    if (!isWithin(places.project, path)) {
      return isTemporary(path) && !sandbox.writable.some((opened) => isWithin(opened, path) || isWithin(path, opened));
    }
    const inside = posix.relative(places.project, path);
    if (!isComputed(path) && !/[*?[]/.test(path)) return isDisposable(inside);
    // A pattern, as from `find -name`, may stand for a folder of that name anywhere.
    return inside.split('/').some((name) => isSurelyGenerated(name) && sandbox.ignoresEvery(name));
  };
  const looksLikeScratch = words.every((word) => {
    const [start = ''] = word.split(COMPUTED);
    if (isComputed(word)) return start.startsWith('/') && !word.includes('..') && isTemporary(`${start}…`);
    const paths = pathsNamed(word, writes);
    return paths.length > 0 && paths.every(isScratch);
  });
  if (words.length === 0 || !looksLikeScratch) return false;
  // A path that is not there yet matters only if the same line makes it first, as `mv` would.
  const isMade = (path: string): boolean => writes.filter((write) => isWithin(path, write.path)).length > 1;
  const atStake = [...new Set(words.flatMap((word) => pathsNamed(word, writes)))]
    .filter((path) => isWithin(places.project, path) && !isComputed(path) && !/[*?[]/.test(path))
    .flatMap((path) => (places.files.entry(path) !== undefined ? path : isMade(path) ? `${path}/` : []));
  return atStake.length === 0 || sandbox.areIgnored(atStake);
}

/** The line's writes are not filed by command, so every one that ends in the word's name is taken for it. */
function pathsNamed(word: string, writes: Access[]): string[] {
  return writes.map(({ path }) => path).filter((path) => posix.basename(path) === posix.basename(word));
}

function sparesUsersWork({ words, argv, options }: Command, { places, sandbox, folders }: Line): boolean {
  const [subcommand, ...operands] = words;
  const has = (...names: string[]): boolean => options.some(({ name }) => names.includes(name));
  // Options before the subcommand can name another repository.
  if (argv[1] !== subcommand || argv.some(isComputed) || has('-x', '-X', '--pathspec-from-file')) return false;
  // To go back to another commit drops commits, which may be the user's.
  if (subcommand === 'reset' && operands.some((word) => word !== 'HEAD')) return false;
  const isWhole =
    subcommand === 'reset' ||
    operands.length === 0 ||
    has('-f', '-p') ||
    operands.some((word) => /^:|[*?[]/.test(word));
  const named = isWhole ? [] : folders.flatMap((folder) => operands.map((word) => posix.resolve(folder, word)));
  if (![...folders, ...named].every((path) => isInOwnRepository(path, places))) return false;
  return !(isWhole ? ['/'] : named).some((path) => sandbox.holdsUsersWork(path));
}

function foldersOf(commands: Command[], start: string, { files }: Places): string[] {
  const moves = commands.filter(({ name }) => name === 'cd' || name === 'pushd');
  // Each move doubles the list.
  if (moves.length > 6) return ['/'];
  const folders = [realPath(files, start)];
  for (const {
    words: [to = '/'],
  } of moves) {
    folders.push(...folders.map((from) => (isComputed(to) ? '/' : realPath(files, absoluteFrom(from, to)))));
  }
  return folders;
}

/** Of a repository inside the project, nothing is known. */
function isInOwnRepository(path: string, places: Places): boolean {
  if (path === places.project) return true;
  return (
    isWithin(places.project, path) &&
    places.files.entry(childOf(path, '.git')) === undefined &&
    isInOwnRepository(posix.dirname(path), places)
  );
}
