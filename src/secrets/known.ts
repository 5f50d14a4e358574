// The secrets that Chaperone knows of: those in the environment, in the project's secret files and in the user's own.
import { readFileSync, statSync } from 'node:fs';
import type { Environment } from '../core/layout.js';
import { createMask, type Mask } from '../core/mask.js';
import { findSecrets, findSecretsIn, looksGenerated, type Secret } from '../core/secret-values.js';
import { loadPolicy } from '../policy/load.js';
import type { Policy } from '../policy/policy.js';
import { decodeForeignText } from '../system/decode-text.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { GitError } from '../workspace/git.js';
import { findCommitted } from './committed.js';
import { readEntries } from './entries.js';
import { isEnvFile, openFinder, type SecretFile } from './files.js';

const LARGEST_FILE = 256 * 1024;
/** A file with more is data, and each value makes every mask slower. The certain ones are all kept. */
const MOST_POSSIBLE_IN_FILE = 100;

export interface SecretSources {
  project: string;
  /** By default the project. */
  workspace?: string;
  env: Environment;
  /** By default, the files that the presets call secret. */
  policy?: Policy;
  /** Secrets that have no telling name, such as the token of a notice's destination. */
  more?: string[];
  /** The commit at which the work began, by default `HEAD`. A word that it holds is no secret. */
  startCommit?(): string | undefined;
}

export interface KnownSecrets {
  mask: Mask;
  /** Those that work may not add. */
  certain(): Secret[];
  /** Takes in the nearest files as they are now, since `--setup` or the agent may have written one. */
  reread(): void;
  /** Takes in the files of the whole project. */
  search(): Promise<void>;
  /** From now on a new value may be one that the agent made up, so it is certain only if it looks generated. */
  noteAgentsStart(): void;
}

export function gatherSecrets(sources: SecretSources): KnownSecrets {
  const { project, workspace = project, env, policy = loadPolicy('strict'), more = [] } = sources;
  const finders = [...new Set([project, workspace])].map((folder) => openFinder(folder, env.HOME || undefined, policy));
  const files = new Map<string, SecretFile>();
  const versions = new Map<string, string>();
  const known = new Map<string, Secret>();
  const isOrdinary = new Map<string, boolean>();
  let hasAgentStarted = false;
  let mask = createMask({});

  function add(secrets: Secret[]): void {
    const fresh = secrets.filter((secret) => !known.has(keyOf(secret)));
    if (fresh.length === 0) return;
    const unchecked = fresh.map(({ value }) => value).filter((value) => !isOrdinary.has(value));
    const ordinary = findOrdinary(sources, unchecked);
    for (const value of unchecked) isOrdinary.set(value, ordinary.includes(value));
    for (const secret of fresh) {
      const isCertain = secret.isCertain && (!hasAgentStarted || looksGenerated(secret.value));
      known.set(keyOf(secret), { ...secret, isCertain });
    }
    mask = createMask({}, [...listSecrets().map(({ value }) => value), ...more]);
  }

  function listSecrets(): Secret[] {
    return [...known.values()].filter(({ value }) => !isOrdinary.get(value));
  }

  function readChanged(found: SecretFile[]): Secret[] {
    for (const file of found) if (!files.has(file.path)) files.set(file.path, file);
    return [...files.values()].flatMap((file) => tolerate(OUT_OF_REACH, () => readIfChanged(file, versions)) ?? []);
  }

  const near = (): SecretFile[] => finders.flatMap((finder) => finder.near());
  add([
    ...findSecretsIn(env),
    ...more.map((value) => ({ name: '', value, isCertain: looksGenerated(value) })),
    ...readChanged([...near(), ...(finders[0]?.inHome() ?? [])]),
  ]);
  return {
    mask: (text) => mask(text),
    certain: () => listSecrets().filter(({ isCertain }) => isCertain),
    reread: () => add(readChanged(near())),
    async search(): Promise<void> {
      for (const finder of finders) add(readChanged(await finder.all()));
    },
    noteAgentsStart(): void {
      hasAgentStarted = true;
    },
  };
}

function keyOf({ value, file, isCertain }: Secret): string {
  return `${file}\0${isCertain}\0${value}`;
}

function readIfChanged({ path, breadth }: SecretFile, versions: Map<string, string>): Secret[] {
  const stats = statSync(path);
  const version = `${stats.size} ${stats.ctimeMs}`;
  if (!stats.isFile() || stats.size > LARGEST_FILE || versions.get(path) === version) return [];
  versions.set(path, version);
  const text = decodeForeignText(readFileSync(path));
  if (text.includes('\0')) return [];
  const secrets = readEntries(path, text).flatMap(([name, value]) => findSecrets(name, value, breadth));
  const possible = secrets.filter(({ isCertain }) => !isCertain).slice(0, MOST_POSSIBLE_IN_FILE);
  return [...secrets.filter(({ isCertain }) => isCertain), ...possible].map((secret) => ({ ...secret, file: path }));
}

/** The values that the project's committed files use, such as its own name. What looks generated is never ordinary. */
function findOrdinary({ project, startCommit }: SecretSources, values: string[]): string[] {
  const words = values.filter((value) => !looksGenerated(value));
  if (words.length === 0) return [];
  try {
    const committed = findCommitted({ cwd: project }, startCommit?.() ?? 'HEAD', words);
    return [...committed].flatMap(([value, paths]) => (paths.every(isEnvFile) ? [] : value));
  } catch (error) {
    // Without git, a repository or a first commit, nothing shows a value to be ordinary, so all stay masked.
    if (error instanceof GitError) return [];
    throw error;
  }
}
