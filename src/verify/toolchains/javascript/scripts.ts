// What a script of package.json does, as far as its words show.

import type { Package } from './packages.js';

const RUNS_SCRIPTS = /\b(?:npm|pnpm|yarn|bun|npm-run-all2?|run-[sp]|concurrently)\b|\bnode --run\b/;
const FIXES =
  /(?:^|\s)--(?:fix|write|apply)(?![\w-]*(?:=false|-dry-run))|\bprettier\b.*\s-w\b|\blint-staged\b|\bvue-cli-service lint\b(?!.*--no-fix)/;
const RUNS_TESTS = /\b(?:vitest|jest|mocha|ava|tap|tape|uvu|jasmine|karma|playwright|cypress|test)\b/;
const WATCH_FLAG = /\s--watch(?:All)?(?:=true)?(?=\s|$)/;

interface Watcher {
  watches: RegExp;
  /** Appended to the command, this makes it run once. */
  flag?: string;
  /** It also runs once where `CI` is set, which reaches it in the middle of a script too. */
  heedsCi?: RegExp;
}

const WATCHERS: Watcher[] = [
  {
    watches: /(?:^|[\s/])vitest(?=\s|$)(?!.*\s(?:run|--run|--watch[= ]false|--no-watch)\b)/,
    flag: '--run',
    heedsCi: /^(?!.*\b(?:watch|dev)\b)/,
  },
  {
    watches: /\b(?:react-scripts|craco|react-app-rewired) test\b(?!.*--watchAll=false)/,
    flag: '--watchAll=false',
    heedsCi: /^(?!.*--watch)/,
  },
  { watches: /\bjest\b.*\s--watchAll(?:=true)?(?=\s|$)/, flag: '--watchAll=false' },
  { watches: /\b(?:jest|mocha)\b.*\s--watch(?:=true)?(?=\s|$)/, flag: '--watch=false' },
  { watches: /\bng test\b(?!.*--(?:watch[= ]false|no-watch))/, flag: '--watch=false' },
  { watches: /\bkarma start\b(?!.*--single-?[rR]un)/, flag: '--single-run' },
  { watches: WATCH_FLAG },
  { watches: /\bnodemon\b|\bcypress open\b|\b(?:mocha|ava|tsc|rollup|webpack|babel)\b.*\s-w(?=\s|$)/ },
];

/** The simple commands of a script, with those of the scripts that run before it, after it or from it. */
export function commandsOf({ scripts }: Package, name: string): string[] {
  const names = new Set([name]);
  const commands: string[] = [];
  // A Set visits what is added on the way, so this follows calls to any depth.
  for (const each of names) {
    const script = scripts.get(each);
    if (script === undefined) continue;
    names.add(`pre${each}`).add(`post${each}`);
    for (const command of splitScript(script)) {
      commands.push(command);
      for (const called of scriptsCalledBy(command, [...scripts.keys()])) names.add(called);
    }
  }
  return commands;
}

export function runsTests(commands: string[]): boolean {
  return commands.some((command) => RUNS_TESTS.test(command));
}

export function rewritesFiles(commands: string[]): boolean {
  return commands.some((command) => FIXES.test(command));
}

/**
 * What makes a test script end after one run: nothing, a flag after it, or `CI` before it. Undefined if none would.
 * `last` is the command that a flag would reach.
 */
export function howToRunOnce(
  commands: string[],
  last: string | undefined,
): { flag?: string; ci?: boolean } | undefined {
  const watching = commands.flatMap((command) => {
    const watcher = WATCHERS.find(({ watches }) => watches.test(command));
    return watcher ? [{ command, ...watcher }] : [];
  });
  const [first] = watching;
  if (first === undefined) return {};
  if (watching.length === 1 && first.command === last && first.flag) return { flag: first.flag };
  return watching.every(({ command, heedsCi }) => heedsCi?.test(command)) ? { ci: true } : undefined;
}

export function splitScript(script: string): string[] {
  return script.split(/&&|\|\|?|;/).map((command) => command.trim());
}

function scriptsCalledBy(command: string, names: string[]): string[] {
  if (!RUNS_SCRIPTS.test(command)) return [];
  const words = command.replace(/\bnpm:/g, ' ').match(/[\w:.*-]+/g) ?? [];
  const isNamedBy = (name: string, word: string): boolean =>
    word.endsWith(':*') ? name.startsWith(word.slice(0, -1)) : name === word;
  return names.filter((name) => words.some((word) => isNamedBy(name, word)));
}
