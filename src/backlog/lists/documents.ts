// spec-kit, Kiro and OpenSpec keep a feature's specification beside its tasks.md, whose tasks name no file.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { isWithin } from '../../system/within.js';

const SPEC_KIT = ['spec.md', 'plan.md', 'research.md', 'data-model.md', 'quickstart.md'];
const KIRO_AND_OPENSPEC = ['proposal.md', 'requirements.md', 'bugfix.md', 'design.md'];
const MOST_IN_A_FOLDER = 30;

/** Their paths from the project. A run that is told them also gets those that are not committed. */
export function findDocuments(list: string, project: string): string[] {
  const file = resolve(project, list);
  if (basename(file) !== 'tasks.md' || !isWithin(project, file)) return [];
  const folder = relative(project, dirname(file));
  const contracts = existsSync(join(project, folder, 'spec.md')) ? listContracts(join(project, folder)) : [];
  // Elsewhere, a folder of this name holds the specifications of other features.
  const isChange = existsSync(join(project, folder, 'proposal.md')) || folder.includes('openspec/changes/');
  const specs = isChange ? listSpecs(join(project, folder)) : [];
  return [...SPEC_KIT, ...contracts, ...KIRO_AND_OPENSPEC, ...specs]
    .map((name) => join(folder, name))
    .filter((path) => existsSync(join(project, path)));
}

function listContracts(folder: string): string[] {
  const names = tolerate(OUT_OF_REACH, () => readdirSync(join(folder, 'contracts'))) ?? [];
  return names.slice(0, MOST_IN_A_FOLDER).map((name) => join('contracts', name));
}

function listSpecs(folder: string): string[] {
  const paths = tolerate(OUT_OF_REACH, () => readdirSync(join(folder, 'specs'), { recursive: true, encoding: 'utf8' }));
  const specs = (paths ?? []).filter((path) => basename(path) === 'spec.md').sort();
  return specs.slice(0, MOST_IN_A_FOLDER).map((path) => join('specs', path));
}
