import type { Started } from '../core/events.js';
import type { Environment } from '../core/layout.js';
import type { Secret } from '../core/secret-values.js';
import type { Settings } from '../core/settings.js';
import type { Trial } from '../core/trials.js';

/** All that it takes to check a tree as a run would. Plain data, so that it can be kept until a merge. */
export interface CheckTerms {
  checks: string[];
  /** They name the setup command, the hidden tests, the failures to excuse, the time limit and the sandbox. */
  settings: Settings;
  /** The user's own checkout, whose `.env` files and settings of the agent a temporary worktree may lack. */
  project: string;
  /** The project's folder from the repository's root: empty, or ending in a slash. */
  prefix: string;
  /** What failed before the work, and so may be excused by `--allow-failing`. */
  before?: Trial;
  /** Variables that the commands must not see, such as those that hold a destination's token. */
  secretVariables: string[];
  /** A sandbox hides what this policy does not let the agent read. */
  policy: Started['policy'];
  /** Globs of the files that commands in a sandbox may not change. */
  protect: string[];
  /** The registries that a sandbox may reach. Left out, they are read from the project's files. */
  registries?: string[];
}

/** Who asks for checks outside a run, and watches them. */
export interface CheckHost {
  env: Environment;
  /** The secrets that the tasks quote, which `env` may lack. */
  quoted?: Secret[];
  signal?: AbortSignal;
  /** One line on what is being done. */
  onProgress?(line: string): void;
}

/** Equal for terms under which a tree gets the same result. */
export function keyOfTerms({ settings, before, ...terms }: CheckTerms): string {
  const { base: _base, maxCost: _maxCost, maxTokens: _maxTokens, ...relevant } = settings;
  return JSON.stringify([terms, relevant, settings.allowFailing?.length ? before?.checks : null]);
}
