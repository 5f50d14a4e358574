// Tells a hook that could not run from one that refuses the work. Only the second is something that an agent can mend.

import { UsageError } from '../../core/errors.js';
import { escapeRegExp } from '../../core/pattern.js';
import type { CheckResult } from '../../core/result.js';
import { isSandboxAdvice } from '../../core/sandbox.js';
import { lastLines, oneLine } from '../../core/text.js';

/** Trying again does not mend it. */
export class HookCannotRun extends UsageError {}

/** Each names a program or a module that is not there. */
const MISSING = [
  /([^\s:]+): (?:command )?not found$/,
  /([^\s:]+): (?:bad interpreter|cannot execute)/,
  /env: ['‘]?([^\s'’:]+)['’]?: No such file/,
  /Executable `(.+?)` not found|`(.+?)` not found\. +Did you forget/,
  /spawn (\S+) ENOENT|Task failed to spawn: (\S+)|✖ (\S+).* failed without output \(ENOENT\)/,
  /No module named '?([\w.]+)/,
  /Error(?: \[\w+\])?: Cannot find (?:module|package) ["'](.+?)["']/,
  /npx canceled due to missing packages.*?\["(@?[^@"]+)/,
  /Can't find (lefthook) in PATH/,
];

/** The machine lacks something, whatever the work is. */
const OUT_OF_REACH =
  /Could not resolve host|unable to access '|\b(?:ENOTFOUND|EAI_AGAIN)\b|\/dev\/tty: |connect to the Docker daemon/;

/** These count only beside the sandbox's own words. Those alone do not count, since tools try telemetry and go on. */
const STOPPED = /read-only file ?system|\bEROFS\b|\bE?403\b|\b(?:proxy ?error|tunnel|ECONNRE[A-Z]+|fetch failed)\b/i;

const DID_NOT_START = [126, 127];

/** In whole sentences, why a failed hook could not run. Undefined if it refused the work, whose diff is `patch`. */
export function whyItCannotRun({ exitCode, outputTail }: CheckResult, patch: string): string | undefined {
  const all = outputTail.split('\n');
  const [advice, lines] = [all.filter(isSandboxAdvice), all.filter((line) => !isSandboxAdvice(line))];
  const lacking = lines.flatMap((line) => {
    const name = MISSING.flatMap((pattern) => pattern.exec(line)?.slice(1) ?? []).find(Boolean);
    return name === undefined ? [] : [{ line, name }];
  });
  // The work may itself have removed what is missing, or be the first to ask for it.
  if (lacking.some(({ name }) => mentions(patch, name))) return undefined;
  // Where the sandbox has no particular wall to name, it only guesses that a port may be the cause.
  const metWall = advice.some((line) => !line.endsWith('--allow-port PORT.'));
  const named = lacking[0]?.line ?? lines.find((line) => OUT_OF_REACH.test(line) || (metWall && STOPPED.test(line)));
  if (named === undefined && !DID_NOT_START.includes(exitCode ?? 0)) return undefined;
  const cause = oneLine(named ?? lastLines(lines.join('\n'), 3), 400) || `exit code ${exitCode}`;
  return [/[.?!]$/.test(cause) ? cause : `${cause}.`, ...advice.map((line) => oneLine(line, 400))].join(' ');
}

function mentions(patch: string, name: string): boolean {
  const last = name.slice(name.lastIndexOf('/') + 1);
  // A module of Python has dots where its path has slashes.
  const spelling = escapeRegExp(last).replaceAll('\\.', '[./]');
  return last !== '' && new RegExp(`^[-+].*(?<![\\w-])${spelling}(?![\\w-])`, 'm').test(patch);
}
