// What keeps ordinary uses of git working, although its keys are hidden and its configuration is read-only.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Environment } from '../core/layout.js';
import { shellQuote } from '../core/text.js';
import { readText } from '../system/read-text.js';
import { type GitOptions, readConfig } from '../workspace/git.js';
import { findProgram, foldersOnPath } from './tools.js';

const SIGNING = '^(commit\\.gpgsign|tag\\.gpgsign|tag\\.forcesignannotated)$';

/** Commands reach neither the signing key nor its agent. Gives the settings that turn off what the user has turned on. */
export async function withoutSigning(cwd: string, env: Environment): Promise<[name: string, value: string][]> {
  if (findProgram('git', foldersOnPath(process.env)) === undefined) return [];
  const ofSettings = Object.entries(env).filter(([name]) => /^(?:HOME|XDG_CONFIG_HOME|GIT_CONFIG_\w+)$/.test(name));
  const user: GitOptions = { cwd, env: Object.fromEntries(ofSettings) };
  const names = new Set((await readConfig(user, SIGNING)).map(([name]) => name));
  return [...names].map((name) => [name, 'false']);
}

/**
 * Husky, and install scripts like it, set `core.hooksPath` in every install and stop if they cannot. For a project that
 * has one, this writes a `git` into `folder` that passes over that one step where the configuration is read-only.
 * Gives the folders to put first on `PATH`.
 */
export function wrapGitForHookInstallers(files: string[], env: Environment, folder: string): string[] {
  const manifests = files.filter((file) => ['package.json', 'composer.json'].includes(basename(file)));
  const git = findProgram('git', foldersOnPath(env));
  if (git === undefined || !manifests.some((file) => /husky|core\.hookspath/i.test(readText(file)))) return [];
  const script = `#!/bin/sh
git() { ${shellQuote(git)} "$@"; }
case "$*" in
  'config core.hooks'[Pp]'ath '* | 'config --local core.hooks'[Pp]'ath '* | 'config set core.hooks'[Pp]'ath '*)
    file=$(git rev-parse --git-path config 2>/dev/null) && [ ! -w "$file" ] && exit 0 ;;
esac
exec ${shellQuote(git)} "$@"
`;
  mkdirSync(folder);
  writeFileSync(join(folder, 'git'), script, { mode: 0o700 });
  return [folder];
}
