import { dirname } from 'node:path';
import { PROJECT_POLICY, SETTINGS_FILE, WRAPPER } from '../core/layout.js';
import type { AgentFiles, Profile } from '../profiles/profile.js';
import { PROFILES } from '../profiles/profiles.js';
import { type Access, type Command, isComputed } from '../shell/effects.js';
import { escapeGlob } from '../shell/globs.js';
import type { Places } from '../shell/places.js';
import { isWithin } from '../system/within.js';
import { credentialsOf, protectedMovedFolders } from './agent-files.js';
import type { Part } from './parts.js';
import type { Policy } from './policy.js';
import { compilePath, isReachedBy, matchesPath } from './rules/path-pattern.js';
import type { PathPattern } from './rules/rule.js';

/** A refusal that no policy can lift. */
export interface Guard {
  rule: string;
  reason: string;
}

const PROTECTED: Guard = {
  rule: 'built in: protected files',
  reason:
    'This would change a protected file: one that governs the run, its checks, an agent or git. Leave it as it is, name narrower paths if you did not mean it, and say in your last message if it needs a change.',
};
const STATE: Guard = {
  rule: "built in: Chaperone's state",
  reason: 'This folder belongs to the supervisor. Work in the project.',
};
/** A worktree lies in the state folder, so that is where one `..` too many leads. */
const ABOVE_WORKTREE: Guard = {
  rule: STATE.rule,
  reason:
    'This path lies outside the project. If a `cd` in the line can be skipped or fail, a later `cd ..` leaves the project: use a subshell, as in `(cd web && npm test)`.',
};
const HIDDEN: Guard = {
  rule: 'built in: hidden tests',
  reason: 'This path is closed during the run. Work in the project.',
};
const CONTROL: Guard = {
  rule: 'built in: control of a run',
  reason: 'Only a person may start or steer a run. Say in your last message what you need from them.',
};

/** Terms in a subfolder would govern the later runs there. */
const TERMS = [SETTINGS_FILE, PROJECT_POLICY, WRAPPER].flatMap((file) => [file, `**/${file}`]);
const IN_PROJECT = [...TERMS, ...PROFILES.map(({ files }) => `${files.folder}/`), '.git/', '**/.git/'].map(compilePath);
const IN_HOME = [
  ...PROFILES.flatMap(({ files }) => [`${files.folder}/`, ...files.steeringInHome]),
  '.config/chaperone/',
].map((path) => compilePath(`~/${path}`));
/** Chaperone's commands that change nothing. */
const READING = ['policy', 'list', 'status', 'logs', 'diff', 'report', 'stats', 'wait', 'doctor', 'help'];

const compiled = new Map<string, PathPattern[]>();

export function guardOf(policy: Policy, part: Part, places: Places): Guard | undefined {
  if (part.type === 'command') return controlsRun(part.command) ? CONTROL : undefined;
  if (part.type === 'tool')
    return /^mcp__\w*chaperone\w*?__(?!.*(status|list|logs|diff|report|wait))/i.test(part.name) ? CONTROL : undefined;
  if (part.type !== 'access') return undefined;
  if (touchesState(part.access, places)) return isAboveWorktree(part.access, places) ? ABOVE_WORKTREE : STATE;
  if (touchesHidden(part.access, places)) return HIDDEN;
  const owner = PROFILES.find(({ files }) => touchesCredentials(files, part.access, places));
  if (owner) return signInOf(owner);
  return part.access.mode === 'write' && isProtected(policy, part.access, places) ? PROTECTED : undefined;
}

function controlsRun({ name, words, argv }: Command): boolean {
  if (name === 'pkill' || name === 'killall') return argv.some((word) => /chaperone/i.test(word));
  if (name === 'kill') return argv.length > 2 && argv.at(-1) === '-1';
  if (!/^(claude-)?chaperone$/i.test(name)) return false;
  if (isBacklogDiff(argv)) return false;
  const subcommand = words[argv.includes('-C') && argv.indexOf('-C') < argv.indexOf(words[0] ?? '') ? 1 : 0];
  return subcommand !== undefined && (isComputed(subcommand) || !READING.includes(subcommand));
}

/** The value of `-C` may look like a command, so only the words right after the program or its first `-C` count. */
function isBacklogDiff([, ...args]: string[]): boolean {
  const [first, second] = args[0] === '-C' && !isComputed(args[1] ?? '') ? args.slice(2) : args;
  return first === 'backlog' && second === 'diff';
}

function touchesState({ mode, path, tree }: Access, { state, project }: Places): boolean {
  if (state === undefined || (isWithin(state, project) && isWithin(project, path))) return false;
  if (isWithin(state, path)) {
    return mode === 'write' || !PROFILES.some(({ files }) => files.output?.test(path.slice(state.length)));
  }
  // A search of the project is ordinary work, even where the state folder lies in it.
  return tree && isWithin(path, state) && (mode === 'write' || !isWithin(project, path));
}

function isAboveWorktree({ path }: Access, { state, project }: Places): boolean {
  return state !== undefined && isWithin(state, project) && isWithin(dirname(project), path);
}

function touchesHidden({ path, tree }: Access, { hidden }: Places): boolean {
  return hidden !== undefined && (isWithin(hidden, path) || (tree && isWithin(path, hidden)));
}

function touchesCredentials(files: AgentFiles, { path, tree }: Access, places: Places): boolean {
  const { name, isDistinct } = files.credentials;
  const isInProject = isWithin(places.project, path);
  if (isDistinct) return path.endsWith(`/${name}`) && !isInProject;
  // Most paths are in the project, and the disk is not asked about those. A search of it is ordinary work.
  if (isInProject && !path.toLowerCase().endsWith(`/${name}`)) return false;
  return credentialsOf(files, places)
    .flatMap((file) => patternsOf(escapeGlob(file)))
    .some((pattern) => matchesPath(pattern, path, places, true) || isReachedBy(pattern, path, tree, places));
}

function signInOf({ title }: Profile): Guard {
  return {
    rule: `built in: ${title}'s credentials`,
    reason: `This file holds the sign-in of ${title}. No task needs it.`,
  };
}

function isProtected(policy: Policy, { path, tree }: Access, places: Places): boolean {
  const moved = protectedMovedFolders(places).filter(
    // A project may lie in such a folder.
    (folder) => !(isWithin(folder, places.project) && isWithin(places.project, path)),
  );
  const named = [...policy.sources.map((source) => source.path), ...moved].map((each) => escapeGlob(each));
  const extra = [...named, ...places.protect].flatMap(patternsOf);
  const patterns = [...IN_PROJECT, ...(isWithin(places.project, path) ? [] : IN_HOME), ...extra];
  return patterns.some(
    (pattern) => matchesPath(pattern, path, places, true) || isReachedBy(pattern, path, tree, places),
  );
}

/** A protected folder is protected with all that it holds. */
function patternsOf(glob: string): PathPattern[] {
  const patterns = compiled.get(glob) ?? [glob, `${glob}/**`].map(compilePath);
  compiled.set(glob, patterns);
  return patterns;
}
