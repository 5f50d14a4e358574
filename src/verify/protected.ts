import { existsSync } from 'node:fs';
import { basename, isAbsolute, join, posix, resolve } from 'node:path';
import { holdsDependencies, isDisposable } from '../core/generated.js';
import { PROJECT_POLICY, SETTINGS_FILE, WRAPPER } from '../core/layout.js';
import { PROFILES } from '../profiles/profiles.js';
import { gitSyncIfInRepository } from '../workspace/git.js';
import { foldersAbove } from '../workspace/paths.js';
import { asGlob, isFolder, keyOf } from './protected-files.js';
import { findScripts } from './scripts.js';

const ALWAYS_PROTECTED = [SETTINGS_FILE, PROJECT_POLICY, WRAPPER, ...PROFILES.flatMap(({ files }) => files.watched)];

interface Protection {
  project: string;
  checks: string[];
  /** The user's globs. */
  protect: string[];
  /** The absolute paths of the policy and settings files in use. */
  files: string[];
}

/** Globs, from the project's root or absolute. Plain paths are escaped, and need not exist. */
export function listProtected({ project, checks, protect, files }: Protection): string[] {
  const scripts = checks
    .flatMap((check) => findScripts(check, project))
    .map((script) => keyOf(project, script))
    .filter((script) => script !== '' && !isBuilt(script, project) && !isFolder(resolve(project, script)));
  const paths = [...files.map((file) => keyOf(project, file)), ...scripts];
  const globs = protect.map((glob) => keyOf(project, resolve(project, glob)) || '**');
  return [...new Set([...ALWAYS_PROTECTED, ...paths.map(asGlob), ...globs])];
}

/** What a check runs from a generated folder changes with honest work. */
function isBuilt(script: string, project: string): boolean {
  const isInOutput = foldersAbove(script).some((folder) => isDisposable(folder) || basename(folder) === 'out');
  if (isAbsolute(script) || !isInOutput) return false;
  const isInstalled = script.split('/').some((name) => name !== 'vendor' && holdsDependencies(name));
  if (!isInstalled && /\.(?:sh|bash)$/.test(script)) return false;
  if (!existsSync(join(project, script))) return true;
  const isListed = (...flags: string[]): boolean =>
    gitSyncIfInRepository(['--literal-pathspecs', 'ls-files', ...flags, '--', script], { cwd: project }).length > 0;
  // Not every project ignores its installed packages and compiled programs. An untracked script is the user's own.
  return !(isInstalled || posix.extname(script) === ''
    ? isListed()
    : isListed('--cached', '--others', '--exclude-standard'));
}
