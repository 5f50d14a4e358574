import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { SECOND } from '../core/duration.js';
import { writeAtomically } from '../system/atomic.js';
import { bestEffort } from '../system/best-effort.js';
import { sha256 } from '../system/hash.js';
import { isWithin } from '../system/within.js';
import { type MountSpec, mountsFor } from './files/mounts.js';
import { coverSockets } from './files/sockets.js';
import type { Survey } from './files/survey.js';
import { confinementScript, entranceScript } from './script.js';
import type { Variables } from './variables.js';

/** Programs outside may begin to listen on new sockets. */
const REFRESH = 2 * SECOND;

interface Site {
  own: string;
  workspace: string;
  pass: string;
  trustedPath: string[];
  enter: string[];
  bash: string;
}

/** The scripts through which lines enter the sandbox: one for the workspace, and one for each copy of it. */
export interface Entrances {
  prefix(copy?: string): string;
  /** Until this is called, lines wait. */
  open(survey: Survey, variables: Variables): void;
  close(): void;
}

export function createEntrances({ own, workspace, pass, trustedPath, enter, bash }: Site): Entrances {
  const fileFor = (kind: string, folder: string): string => join(own, `${kind}-${sha256(folder).slice(0, 12)}`);
  // A device such as /dev/null would hide a file too, but pytest, for one, stops at it.
  const emptyFile = join(own, 'empty');
  /** By folder, the confinement that was last written. */
  const written = new Map<string, string>();
  let inside: { survey: Survey; variables: Variables } | undefined;
  let timer: NodeJS.Timeout | undefined;

  function writeConfinement(folder: string): void {
    if (!inside) return;
    const { survey, variables } = inside;
    const specs = folder === workspace ? survey.specs : specsWithCopy(survey, workspace, folder);
    const mounts = mountsFor([...specs, ...coverSockets(specs, survey.opened)], emptyFile);
    const script = confinementScript({ enter, bash, mounts, variables, folder: { from: folder, to: workspace } });
    if (script !== written.get(folder)) writeAtomically(fileFor('confinement', folder), script);
    written.set(folder, script);
  }

  return {
    prefix(copy): string {
      const folder = copy === undefined ? workspace : realpathSync(copy);
      if (!written.has(folder)) {
        const entrance = {
          confinement: fileFor('confinement', folder),
          pass,
          trustedPath: trustedPath.join(delimiter),
        };
        writeFileSync(fileFor('enter', folder), entranceScript(entrance), { mode: 0o700 });
        written.set(folder, '');
      }
      writeConfinement(folder);
      return fileFor('enter', folder);
    },
    open(survey, variables): void {
      writeFileSync(emptyFile, '');
      inside = { survey, variables };
      for (const folder of written.keys()) writeConfinement(folder);
      timer = setInterval(() => {
        // If a refresh fails, the last confinement stays in force until the next one.
        for (const folder of written.keys()) if (existsSync(folder)) bestEffort(() => writeConfinement(folder));
      }, REFRESH).unref();
    },
    close: () => clearInterval(timer),
  };
}

/** A copy is thrown away, so nothing in it is read-only. The real repository is not the copy's to change. */
function specsWithCopy({ specs, gitFolders, sharedOutput }: Survey, workspace: string, copy: string): MountSpec[] {
  const kept = specs
    .filter(({ path, access }) => access === 'none' || !isWithin(workspace, path))
    .map((spec): MountSpec => (gitFolders.includes(spec.path) ? { path: spec.path, access: 'read' } : spec));
  // The copy's repository borrows the real one's objects, by a path that now leads into the copy.
  const objects = gitFolders
    .filter((folder) => isWithin(workspace, folder))
    .map((folder): MountSpec => ({ path: join(folder, 'objects'), access: 'read' }));
  // What is built from a copy must not be taken for a build of the workspace.
  const output = sharedOutput.map((path): MountSpec => {
    const source = join(copy, relative(workspace, path));
    return existsSync(source) ? { path, access: 'write', source } : { path, access: 'read' };
  });
  return [...kept, ...objects, ...output, { path: workspace, access: 'write', source: copy }];
}
