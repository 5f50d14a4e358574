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
  const rules = [...read(...MAKEFILES).matchAll(/^(\w[\w -]*)::?(?![:=])(.*)((?:\r?\n\t.*)*)/gm)].map(
    ([, names = '', needs = '', recipe = '']): Rule => ({
      targets: names.split(' '),
      needs: needs.split(/\s+/),
      commands: recipe.split('\n'),
    }),
  );
  const tasks = pickTasks((name) => (rules.some(({ targets }) => targets.includes(name)) ? `make ${name}` : undefined));
  const rewriting = (['lint', 'typecheck'] as const).filter((task) => {
    const target = tasks[task]?.replace('make ', '');
    return target !== undefined && rewritesFiles(commandsOf(rules, target));
  });
  return { name: 'Make', tasks, rewriting };
}

/** Those of a target, and of the targets that it needs. */
function commandsOf(rules: Rule[], target: string): string[] {
  const reached = new Set([target]);
  const commands: string[] = [];
  for (const name of reached) {
    for (const rule of rules.filter(({ targets }) => targets.includes(name))) {
      for (const need of rule.needs) if (need !== '') reached.add(need);
      commands.push(...rule.commands);
    }
  }
  return commands;
}
