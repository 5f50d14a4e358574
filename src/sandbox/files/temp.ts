import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { homeFolder } from '../../config/folders.js';
import { realFiles, realPath } from '../../shell/files.js';
import { NOT_WRITABLE, tolerate } from '../../system/expected-errors.js';
import { isWithin } from '../../system/within.js';
import type { SandboxTerms } from '../terms.js';
import { foldersOnPath } from '../tools.js';
import type { MountSpec } from './mounts.js';
import type { Checkout } from './repository.js';

/** The sandbox has a `/tmp` and a `/run` of its own. Of the machine's, it shows only what work cannot do without. */
export function keptFromMachine({ env, workspace, project }: SandboxTerms, checkout: Checkout | undefined): string[] {
  const programs = [dirname(process.execPath), ...foldersOnPath(env)].map(installationOf);
  const paths = [homeFolder(env), workspace, project, checkout?.root ?? workspace, ...programs];
  const spellings = paths.flatMap((path) => [resolve(path), realPath(realFiles, path)]);
  const kept = spellings.filter((path) => /^\/(tmp|run)\/./.test(path) && existsSync(path));
  // What lies in one of these is shown with it, and may be a link, on which nothing can be mounted.
  return kept.filter((path) => !kept.some((other) => other !== path && isWithin(other, path)));
}

/** A program in `bin` often needs the `lib` beside it. */
function installationOf(folder: string): string {
  return basename(folder) === 'bin' && dirname(folder).split('/').length > 2 ? dirname(folder) : folder;
}

/** Gives, for a path as commands see it, the path of the same file outside. They differ only below `/tmp`. */
export function locateOutside(
  terms: SandboxTerms,
  temp: string,
  checkout: Checkout | undefined,
): (path: string) => string {
  const { state, hidden, agent, settings } = terms;
  const { allowRead = [], allowWrite = [] } = settings;
  const same = [
    ...keptFromMachine(terms, checkout),
    temp,
    state,
    ...hidden,
    ...agent.needed,
    ...allowRead,
    ...allowWrite,
  ];
  return (given) => {
    const path = resolve(given);
    const isPrivate = isWithin('/tmp', path) && !same.some((folder) => isWithin(folder, path));
    return isPrivate ? join(temp, relative('/tmp', path)) : given;
  };
}

/** The folders above a mount point are pinned, which needs them to exist before the first command. */
export function makeMountPoints(specs: MountSpec[], temp: string): void {
  const shown = specs.filter(({ path, access }) => access !== 'none' && path.startsWith('/tmp/'));
  for (const { path } of shown) {
    if (shown.some((other) => other.path !== path && isWithin(other.path, path))) continue;
    tolerate([...NOT_WRITABLE, 'EEXIST'], () =>
      mkdirSync(join(temp, relative('/tmp', dirname(path))), { recursive: true }),
    );
  }
}
