import { basename } from 'node:path';
import type { Versions } from './differences.js';

type Scripts = Map<string, string>;

/** The files of task runners, and how to find each task's text in them. */
const RUNNERS: { file: RegExp; read: (text: string) => Scripts }[] = [
  { file: /^(?:package|composer|deno)\.json$/, read: readJsonScripts },
  { file: /^(?:(?:GNU)?makefile|\.?justfile)$/i, read: readRecipes },
  { file: /^Taskfile\.ya?ml$/i, read: (text) => readBlocks(text, /^ {2}([\w:-]+):(.*(?:\n(?: {3}.*)?$)*)/gm) },
];

export function holdsScripts(path: string): boolean {
  return RUNNERS.some(({ file }) => file.test(basename(path)));
}

/** The tasks that changed among the test tasks, those that the checks name, and all that these call. */
export function findChangedScripts({ path, before, after }: Versions, checks: string[]): string[] {
  const runner = RUNNERS.find(({ file }) => file.test(basename(path)));
  if (runner === undefined || before === undefined) return [];
  const [old, current] = [runner.read(before), runner.read(after ?? '')];
  const namedIn = (text: string): string[] => text.split(/[^\w:.-]+/).filter((word) => old.has(word));
  const watched = new Set([...[...old.keys()].filter((name) => /^tests?\b/.test(name)), ...namedIn(checks.join(' '))]);
  for (const name of watched) {
    if (!old.has(name)) continue;
    for (const called of [...namedIn(old.get(name) ?? ''), `pre${name}`, `post${name}`]) watched.add(called);
  }
  return [...watched].filter((name) => old.get(name) !== current.get(name) && !isPlaceholder(old.get(name)));
}

/** `npm init` writes a test script that only fails. Replacing it weakens nothing. */
function isPlaceholder(script: string | undefined): boolean {
  return script?.includes('Error: no test specified') === true;
}

function readJsonScripts(text: string): Scripts {
  try {
    const { scripts, tasks } = JSON.parse(text.replace(/^\uFEFF/, '')) as Record<string, object | undefined>;
    return new Map(Object.entries(scripts ?? tasks ?? {}).map(([name, script]) => [name, JSON.stringify(script)]));
  } catch {
    return new Map();
  }
}

function readRecipes(text: string): Scripts {
  return readBlocks(text, /^@?(\w[\w.-]*)(?: [^:=\n]*)?:(?!=)(.*(?:\n(?:[ \t].*)?$)*)/gm);
}

function readBlocks(text: string, block: RegExp): Scripts {
  const scripts: Scripts = new Map();
  for (const [, name = '', body = ''] of text.replaceAll('\r', '').matchAll(block)) {
    scripts.set(name, `${scripts.get(name) ?? ''} ${body.trim()}`);
  }
  return scripts;
}
