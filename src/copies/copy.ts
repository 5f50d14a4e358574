// A copy of a project, and how text and variables that name the original are pointed at it.

import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute } from 'node:path';
import type { Environment } from '../core/layout.js';
import { escapeRegExp } from '../core/pattern.js';
import { PROFILES } from '../profiles/profiles.js';

/** A folder that was copied, and where its copy lies. Both are absolute. */
export interface Move {
  from: string;
  to: string;
}

export interface Copy {
  /** The root of the repository that was copied. */
  original: string;
  /** Other paths of that root, through links. */
  aliases: string[];
  /** What stands for that root in the copy. */
  root: string;
  /** The project's folder in the copy. */
  workspace: string;
  /** Folders from outside the repository that the copy holds too, such as a virtual environment. */
  adopted: Move[];
  /** What keeps tools from sharing a folder with the original. */
  variables: Record<string, string>;
}

/** How the checks are run in the original. */
export interface Usage {
  checks: string[];
  env: Environment;
  signal?: AbortSignal;
}

const OWN_PREFIXES = ['XDG_', 'CHAPERONE_', 'GIT_', 'SSH_', ...PROFILES.flatMap(({ variables }) => variables.prefixes)];
/** These name the user's own folders and sockets, even where those lie in the project. */
const USERS_OWN = new RegExp(`^(?:HOME|TMPDIR|SHELL|(?:${OWN_PREFIXES.join('|')}).*)$`);

/** A path starts a word, or follows a flag such as `-I`, or the scheme of a URL that has no host, such as `file://`. */
const PATH_START = String.raw`(?:(?<![\w./~}-])|(?<=:///?)|(?<=(?:^|\s)-[A-Za-z]))`;

export function movesOf({ original, aliases, root, adopted }: Copy): Move[] {
  return [...[...aliases, original].map((from) => ({ from, to: root })), ...adopted];
}

/** In a file of the user's, a folder such as `/app` is as likely to be the start of a URL's path. */
export function isDistinct(folder: string): boolean {
  return dirname(folder) !== '/';
}

/** Returns a function that points every path in a text at the copy. */
export function redirector(moves: Move[]): (text: string) => string {
  // A copy may lie inside its original, and a path that is in the copy already stays as it is.
  const targets = new Map([
    ...moves.map(({ to }) => [to, to] as const),
    ...moves.map(({ from, to }) => [from, to] as const),
  ]);
  const longestFirst = [...targets.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`${PATH_START}(?:${longestFirst.map(escapeRegExp).join('|')})(?![\\w.-])`, 'g');
  return (text) => text.replace(pattern, (path) => targets.get(path) ?? path);
}

/** A shell line as it has to read in the copy. People also write a path from their home folder. */
export function commandIn(copy: Copy, command: string, { HOME: home }: Environment): string {
  const moves = movesOf(copy).flatMap(({ from, to }) => {
    const starts = home && from.startsWith(`${home}/`) ? [home, '~', '$HOME', `\${HOME}`] : [];
    return [{ from, to }, ...starts.map((start) => ({ from: start + from.slice(home?.length), to }))];
  });
  return redirector(moves)(command);
}

export function environmentIn(copy: Copy, env: Environment): Environment {
  const redirect = redirector(movesOf(copy));
  function redirectPart(part: string): string {
    const moved = redirect(part);
    const wasLeftOut = moved !== part && isAbsolute(part) && existsSync(part) && !existsSync(moved);
    return wasLeftOut ? part : moved;
  }
  const redirected = listRedirectable(env).map(([name, value]) => [
    name,
    value.includes('://') ? redirect(value) : value.split(delimiter).map(redirectPart).join(delimiter),
  ]);
  return { ...env, ...Object.fromEntries(redirected), ...copy.variables };
}

export function listRedirectable(env: Environment): [name: string, value: string][] {
  return Object.entries(env).flatMap(([name, value]) => (value && !USERS_OWN.test(name) ? [[name, value]] : []));
}
