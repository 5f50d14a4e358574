// spec-kit and Kiro keep a feature's specification beside its tasks.md, whose tasks refer to it without naming a file.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { isWithin } from '../../system/within.js';

const SPEC_KIT = ['spec.md', 'plan.md', 'research.md', 'data-model.md', 'quickstart.md'];
const KIRO = ['requirements.md', 'bugfix.md', 'design.md'];
const MOST_CONTRACTS = 30;

/** Their paths from the project. A run that is told them also gets those that are not committed. */
export function findDocuments(list: string, project: string): string[] {
  const file = resolve(project, list);
  if (basename(file) !== 'tasks.md' || !isWithin(project, file)) return [];
  const folder = relative(project, dirname(file));
  const contracts = existsSync(join(project, folder, 'spec.md')) ? listContracts(join(project, folder)) : [];
  return [...SPEC_KIT, ...contracts, ...KIRO]
    .map((name) => join(folder, name))
    .filter((path) => existsSync(join(project, path)));
}

function listContracts(folder: string): string[] {
  const names = tolerate(OUT_OF_REACH, () => readdirSync(join(folder, 'contracts'))) ?? [];
  return names.slice(0, MOST_CONTRACTS).map((name) => join('contracts', name));
}
