import { appendFileSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { CheckHost } from '../checker/terms.js';
import { readFromDisk } from '../config/files.js';
import { nearestFolderWith } from '../config/nearest.js';
import { codeOf, messageOf, UsageError } from '../core/errors.js';
import { ARTIFACTS_ROOT, PROJECT_POLICY, SETTINGS_FILE, SIGNAL_FILE, WRAPPER } from '../core/layout.js';
import { readText } from '../system/read-text.js';
import { callWrapper } from '../verify/default-checks.js';
import { type Tasks, type Toolchain, viewProject } from '../verify/toolchains/project.js';
import { findToolchains } from '../verify/toolchains/toolchains.js';
import { renderPolicy, renderSettings, renderWrapper } from './templates.js';
import { type TriedChecks, tryChecks } from './try-checks.js';

/** They become checks beside the tests if they pass today. */
const FURTHER_CHECKS = ['lint', 'typecheck'] as const;

interface SetupFile {
  path: string;
  action: 'created' | 'updated' | 'kept';
}

export interface Setup extends TriedChecks {
  /** The toolchain that the tasks were taken from. */
  toolchain: string | null;
  tasks: Tasks;
  files: SetupFile[];
}

/** Writes what a project lacks for its first run, and overwrites nothing. */
export async function initProject(project: string, host: CheckHost): Promise<Setup> {
  const upperPolicy = findUpperTerms(project);
  const [toolchain, ...others] = findToolchains(viewProject(project));
  const { tasks = {}, rewriting = [] } = toolchain ?? {};
  const wrapperText = renderWrapper(tasks);
  const files = writing(() => [
    create(project, PROJECT_POLICY, renderPolicy(upperPolicy)),
    create(project, WRAPPER, wrapperText, 0o777),
    addIgnoreLines(project),
  ]);
  // Only of its own wrapper does it know what the tasks do.
  const isOwnWrapper = readText(join(project, WRAPPER)) === wrapperText;
  const isChoosing = isOwnWrapper && !isThere(join(project, SETTINGS_FILE));
  const further = isChoosing ? FURTHER_CHECKS.filter((task) => task in tasks) : [];
  const candidates = further.filter((task) => !rewriting.includes(task)).map((task) => callWrapper(project, task));
  const test = callWrapper(project, 'test');
  const tried: TriedChecks =
    isChoosing && tasks.test === undefined
      ? { checks: [test], passed: [], sandbox: false, fault: null, warnings: [] }
      : await tryChecks(project, candidates, host);

  // The settings come last, so that an `init` that was interrupted still chooses the checks the next time.
  host.signal?.throwIfAborted();
  const verify = [test, ...candidates.filter((check) => tried.checks.includes(check))];
  const settings = writing(() => create(project, SETTINGS_FILE, renderSettings(verify)));
  return {
    toolchain: toolchain?.name ?? null,
    tasks,
    files: [settings, ...files],
    ...tried,
    checks: settings.action === 'created' ? verify : tried.checks,
    warnings: [
      ...(isOwnWrapper ? warnOfTests(tasks, others) : []),
      ...further
        .filter((task) => rewriting.includes(task))
        .map((task) => `The ${task} task rewrites files, so it is not a check.`),
      ...tried.warnings,
    ],
  };
}

/** New files here would take the place of those further up. It gives the policy that the new one has to extend. */
function findUpperTerms(project: string): string | undefined {
  const above = (file: string): string | undefined => {
    const folder = nearestFolderWith(file, project, readFromDisk) ?? project;
    return folder === project ? undefined : join(folder, file);
  };
  const [settings, policy] = [above(SETTINGS_FILE), above(PROJECT_POLICY)];
  if (settings !== undefined) {
    throw new UsageError(
      `${settings} applies here already. For settings of its own, copy that file to this folder, and run \`chaperone init\` again.`,
    );
  }
  return policy && relative(dirname(join(project, PROJECT_POLICY)), policy);
}

function warnOfTests(tasks: Tasks, others: Toolchain[]): string[] {
  return [
    ...(tasks.test === undefined ? [`No test command was found. Add yours to the table in ${WRAPPER}.`] : []),
    ...others
      .filter((other) => other.tasks.test !== undefined)
      .map((other) => `${other.name} was found too. If its tests count, add them to ${WRAPPER}: ${other.tasks.test}`),
  ];
}

function writing<Value>(write: () => Value): Value {
  try {
    return write();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new UsageError(`cannot set the project up: ${messageOf(error)}`, { cause: error });
  }
}

function isThere(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function create(project: string, path: string, text: string, mode = 0o666): SetupFile {
  const file = join(project, path);
  if (isThere(file)) return { path, action: 'kept' };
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
