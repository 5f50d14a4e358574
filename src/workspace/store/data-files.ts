// Finds the user's ignored data: files that no commit and no snapshot holds, and that no build makes again.

import { closeSync, lstatSync, openSync, readdirSync, readSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { isGeneratedFile, isGeneratedFolder } from '../../core/generated.js';
import { ARTIFACTS_ROOT } from '../../core/layout.js';
import { MAX_FILE_MB } from '../../core/snapshots.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { withoutPartlyIgnored } from './scan.js';

/** The first bytes of a compiled program: ELF, and two forms of Mach-O. */
const PROGRAM_HEADERS = ['7f454c46', 'cffaedfe', 'cafebabe'];
const MB = 1024 * 1024;
export const COPY_LIMITS = { fileBytes: 8 * MB, totalBytes: 32 * MB, files: 1000 };
/** A folder that holds more is noted as a whole. */
const MAX_IN_FOLDER = 2000;
/** After this many entries in all, no further folder is entered. */
const MAX_VISITS = 20_000;

export interface DataFile {
  /** From the project's root. A folder that was too full to list ends in a slash. */
  path: string;
  size: number;
  modifiedAt: number;
  /** Its permissions, which a git tree does not hold. */
  mode?: number;
  /** It is within the limits, so a run keeps a copy of it. */
  hasCopy: boolean;
  /** As a tree's entry: the last version that anyone but the run wrote, where the run may have had a part in it. */
  newer?: string;
  /** The copies that later ones have replaced. They leave the store together with the last. */
  superseded?: string[];
}

/** The data among `ignored`, which are git's paths from the project's root. The state folder holds none. */
export function findDataFiles(project: string, ignored: string[], state?: string): DataFile[] {
  // A folder that holds the project, such as the state folder around a worktree, hides nothing in it.
  const skipped = [join(project, ARTIFACTS_ROOT), state].filter((folder) => folder?.startsWith(`${project}/`));
  let visits = 0;

  /** False once `found` is too long. */
  function collect(path: string, found: DataFile[]): boolean {
    const absolute = join(project, path);
    const name = path.slice(path.lastIndexOf('/') + 1);
    const isSkipped = skipped.some((folder) => `${absolute}/`.startsWith(`${folder}/`));
    const stats = isSkipped ? undefined : tolerate(OUT_OF_REACH, () => lstatSync(absolute));
    if (stats?.isFile() && !isGeneratedFile(name) && !isProgram(absolute, stats)) found.push(entryOf(path, stats));
    if (!stats?.isDirectory() || isGeneratedFolder(name)) return found.length <= MAX_IN_FOLDER;
    const names = tolerate(OUT_OF_REACH, () => readdirSync(absolute)) ?? [];
    if (names.includes('CACHEDIR.TAG') || names.includes('pyvenv.cfg')) return true;
    visits += names.length;
    return visits <= MAX_VISITS && names.every((each) => collect(`${path}/${each}`, found));
  }

  const data = withoutPartlyIgnored(ignored).flatMap((listed) => {
    const path = listed.replace(/\/$/, '');
    if (path.split('/').slice(0, -1).some(isGeneratedFolder)) return [];
    const found: DataFile[] = [];
    return collect(path, found) ? found : { path: `${path}/`, size: 0, modifiedAt: 0, hasCopy: false };
  });
  return chooseCopies(data);
}

/** The baseline leaves such a file out, so it is as easily lost as an ignored one. */
export function isTooLargeToStore(project: string, path: string): boolean {
  return (tolerate(OUT_OF_REACH, () => lstatSync(join(project, path)).size) ?? 0) > MAX_FILE_MB * MB;
}

function isProgram(path: string, { mode }: Stats): boolean {
  const file = mode & 0o100 ? tolerate(OUT_OF_REACH, () => openSync(path, 'r')) : undefined;
  if (file === undefined) return false;
  try {
    const header = Buffer.alloc(4);
    readSync(file, header);
    return PROGRAM_HEADERS.includes(header.toString('hex'));
  } finally {
    closeSync(file);
  }
}

function entryOf(path: string, { size, mtimeMs, mode }: Stats): DataFile {
  return { path, size, modifiedAt: mtimeMs, mode: mode & 0o777, hasCopy: false };
}

/** The smallest files go first, so that as many as possible have a copy. */
function chooseCopies(data: DataFile[]): DataFile[] {
  const small = data.filter(({ path, size }) => !path.endsWith('/') && size <= COPY_LIMITS.fileBytes);
  const chosen = new Set<DataFile>();
  let bytes = 0;
  for (const file of small.sort((a, b) => a.size - b.size).slice(0, COPY_LIMITS.files)) {
    bytes += file.size;
    if (bytes <= COPY_LIMITS.totalBytes) chosen.add(file);
  }
  return data.map((file) => ({ ...file, hasCopy: chosen.has(file) }));
}
