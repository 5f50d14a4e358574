import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { askVersion, isAtLeast } from '../agent/versions.js';
import { asText } from '../core/fields.js';
import type { Environment } from '../core/layout.js';
import type { Obstacle } from '../core/obstacle.js';
import { profileOf } from '../profiles/profiles.js';
import { findExecutable, isProgram } from '../system/program.js';
import { readFields } from '../system/read-fields.js';

/** The release that the tests drive. Codex calls both of its servers experimental, so no older one is taken. */
export const TESTED_VERSION = '0.177.3';

const PACKAGE = '@openai/codex';
const PROCESSORS: Record<string, string> = { x64: 'x86_64', arm64: 'aarch64' };
const SYSTEMS: Record<string, string> = { linux: 'unknown-linux-musl', darwin: 'apple-darwin' };

export interface Executable {
  path: string;
  version: string;
}

/** The Codex to run, or why there is none. */
export async function locateCodex(name: string | undefined, env: Environment): Promise<Executable | Obstacle> {
  const { install } = profileOf('codex');
  const path = findCodex(name, env);
  if (path === undefined) {
    const place = name === undefined ? 'on PATH' : name.includes('/') ? `at ${name}` : `on PATH as ${name}`;
    return { cause: `Codex was not found ${place}.`, cure: `Install it with \`${install}\`, or name it with --codex.` };
  }
  const version = installedVersion(path) ?? (await askVersion(path, env));
  if (version !== undefined && isAtLeast(version, TESTED_VERSION)) return { path, version };
  const cause =
    version === undefined
      ? `${path} does not tell its version, so it may not be Codex.`
      : `Codex ${version} is too old: ${TESTED_VERSION} or newer is needed.`;
  return { cause, cure: `Run \`${install}\`.` };
}

/** A later series may have changed its protocol. Its calls are then refused, and this says why that may be. */
export function warnOfVersion({ version }: Executable): string[] {
  const seriesOf = (each: string): string => each.split('.', 2).join('.');
  if (seriesOf(version) === seriesOf(TESTED_VERSION)) return [];
  return [`Codex ${version} is newer than ${TESTED_VERSION}, with which Chaperone was tested.`];
}

/** The program itself. What npm puts on `PATH` is a script that would start Node only to start that. */
export function findCodex(name: string | undefined, env: Environment): string | undefined {
  const found = findExecutable(name ?? 'codex', env);
  if (found === undefined) return undefined;
  const path = realpathSync(found);
  const root = installationOf(path);
  if (readFields(join(root, 'package.json')).name !== PACKAGE) return path;
  const { platform, arch } = process;
  const inPackage = `${PACKAGE}-${platform}-${arch}/vendor/${PROCESSORS[arch]}-${SYSTEMS[platform]}/bin/codex`;
  const places = [join(root, 'node_modules', inPackage), join(root, '../..', inPackage)];
  return places.find(isProgram) ?? path;
}

/** The folder with the program and the tools that come with it, if it is installed as its makers pack it. */
export function findPackageFolder(path: string): string | undefined {
  return installedVersion(path) === undefined ? undefined : installationOf(path);
}

function installationOf(path: string): string {
  return dirname(dirname(path));
}

function installedVersion(path: string): string | undefined {
  return asText(readFields(join(installationOf(path), 'codex-package.json')).version);
}
