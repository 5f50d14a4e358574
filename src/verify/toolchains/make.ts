import { rewritesFiles } from './javascript/scripts.js';
import type { ProjectView, Toolchain } from './project.js';
import { pickTasks } from './task-names.js';

export const MAKEFILES = ['GNUmakefile', 'Makefile', 'makefile'];

interface Rule {
  targets: string[];
  needs: string[];
  commands: string[];
}

export function describeMake({ read }: ProjectView): Toolchain {
  const rules = readRules(read);
  const tasks = pickTasks((name) => (rules.some(({ targets }) => targets.includes(name)) ? `make ${name}` : undefined));
  const rewriting = (['lint', 'typecheck'] as const).filter((task) => {
    const target = tasks[task]?.replace('make ', '');
    return target !== undefined && rewritesFiles(commandsOf(rules, target));
  });
  return { name: 'Make', tasks, rewriting };
}

function readRules(read: ProjectView['read']): Rule[] {
  return [...read(...MAKEFILES).matchAll(/^(\w[\w -]*)::?(?![:=])(.*)((?:\r?\n\t.*)*)/gm)].map(
    ([, names = '', needs = '', recipe = '']): Rule => ({
      targets: names.split(' '),
      needs: needs.split(/\s+/),
      commands: recipe.split('\n'),
    }),
  );
}

/** The shell lines of a target, after those of the targets that it needs. */
export function recipeOf({ read }: ProjectView, target: string): string[] {
  const variables = new Map(
    [...read(...MAKEFILES).matchAll(/^(\w+)[ \t]*[:?]?=[ \t]*(.*)/gm)].map(([, name, value]) => [name, value]),
  );
  const filledIn = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (whole, name: string) => variables.get(name) ?? whole);
  return commandsOf(readRules(read), target).map((line) =>
    filledIn(line)
      .replace(/^\s*[@+-]*/, '')
      .replaceAll('$$', '$'),
  );
}

function commandsOf(rules: Rule[], target: string, reached = new Set<string>()): string[] {
  if (reached.has(target)) return [];
  reached.add(target);
  const own = rules.filter(({ targets }) => targets.includes(target));
  const before = own.flatMap(({ needs }) => needs.filter(Boolean)).flatMap((need) => commandsOf(rules, need, reached));
  return [...before, ...own.flatMap(({ commands }) => commands)];
}
