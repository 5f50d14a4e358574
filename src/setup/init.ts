import { appendFileSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, UsageError } from '../core/errors.js';
import { ARTIFACTS_ROOT, PROJECT_POLICY, SETTINGS_FILE, SIGNAL_FILE, WRAPPER } from '../core/layout.js';
import { readText } from '../system/read-text.js';
import { type Tasks, viewProject } from '../verify/toolchains/project.js';
import { findToolchains } from '../verify/toolchains/toolchains.js';
import { POLICY_TEMPLATE, renderSettings, renderWrapper } from './templates.js';

interface SetupFile {
  path: string;
  action: 'created' | 'updated' | 'kept';
}

export interface Setup {
  /** The toolchain that the tasks were taken from. */
  toolchain: string | null;
  tasks: Tasks;
  files: SetupFile[];
  /** Whether the sandbox was turned on. */
  sandbox: boolean;
  warnings: string[];
}

/** Writes what a project lacks for its first run, and overwrites nothing. */
export function initProject(project: string, sandboxWorks = false): Setup {
  const [toolchain, ...others] = findToolchains(viewProject(project));
  const tasks = toolchain?.tasks ?? {};
  try {
    const wrapper = create(project, WRAPPER, renderWrapper(tasks), 0o777);
    const settings = create(project, SETTINGS_FILE, renderSettings(sandboxWorks));
    const files = [settings, create(project, PROJECT_POLICY, POLICY_TEMPLATE), wrapper, addIgnoreLines(project)];
    const warnings = [
      ...(tasks.test === undefined ? [`No test command was found. Add yours to the table in ${WRAPPER}.`] : []),
      ...others
        .filter((other) => other.tasks.test !== undefined)
        .map((other) => `${other.name} was found too. If its tests count, add them to ${WRAPPER}: ${other.tasks.test}`),
    ];
    return {
      toolchain: toolchain?.name ?? null,
      tasks,
      files,
      sandbox: sandboxWorks && settings.action === 'created',
      warnings: wrapper.action === 'kept' ? [] : warnings,
    };
  } catch (error) {
    throw new UsageError(`cannot set the project up: ${messageOf(error)}`, { cause: error });
  }
}

function create(project: string, path: string, text: string, mode = 0o666): SetupFile {
  const file = join(project, path);
  if (lstatSync(file, { throwIfNoEntry: false }) !== undefined) return { path, action: 'kept' };
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: 'wx', mode });
  return { path, action: 'created' };
}

function addIgnoreLines(project: string): SetupFile {
  const path = '.gitignore';
  const text = readText(join(project, path));
  const bare = (line: string): string => line.trim().replace(/^\/|\/\**$/g, '');
  const present = text.split('\n').map(bare);
  const missing = [`${ARTIFACTS_ROOT}/`, SIGNAL_FILE].filter((line) => !present.includes(bare(line)));
  if (missing.length === 0) return { path, action: 'kept' };
  const opening = text === '' || text.endsWith('\n') ? [] : [''];
  appendFileSync(join(project, path), [...opening, ...missing, ''].join(text.includes('\r\n') ? '\r\n' : '\n'));
  return { path, action: text === '' ? 'created' : 'updated' };
}
