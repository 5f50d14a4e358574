// spec-kit and Kiro keep a feature's specification beside its tasks.md, whose tasks refer to it without naming a file.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isWithin } from '../../system/within.js';

const SPEC_KIT = ['spec.md', 'plan.md', 'research.md', 'data-model.md', 'quickstart.md', 'contracts/'];
const KIRO = ['requirements.md', 'bugfix.md', 'design.md'];

/** Their paths from the project. A run that is told them also gets those that are not committed. */
export function findDocuments(list: string, project: string): string[] {
  const file = resolve(project, list);
  if (basename(file) !== 'tasks.md' || !isWithin(project, file)) return [];
  const folder = relative(project, dirname(file));
  return [...SPEC_KIT, ...KIRO].map((name) => join(folder, name)).filter((path) => existsSync(join(project, path)));
}
