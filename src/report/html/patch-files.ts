import { readLines } from '../../journal/lines.js';
import { FILE_HEADER, newNameIn } from '../patch-lines.js';

/** The start of one file's part of a patch. */
export interface FilePatch {
  /** Its hunks, after a line for a changed mode or binary content. */
  lines: string[];
  /** How many more lines it has. */
  leftOut: number;
}

export const PATCH_BYTES = 64 * 1024 * 1024;
/** Every file gets `least` characters. It gets up to `most` while the page has `shared` to spare. */
const ROOM = { least: 4000, most: 100_000, shared: 600_000 };
/** About what a line's markup takes. */
const LINE_COST = 40;
const LONGEST_LINE = 100_000;

const GENERATED = /(?:[.-]lock(?:\.json|\.yaml|file)?|\/go\.sum|\/npm-shrinkwrap\.json|\.min\.(?:js|css)|\.map)$/;

export function isGenerated(path: string): boolean {
  return GENERATED.test(`/${path}`);
}

/** The parts for `paths`. Each file has room of its own, so a large one crowds out no other. */
export function readFilePatches(patch: string, paths: string[], prefix: string): Map<string, FilePatch> {
  const byName = new Map(paths.map((path) => [`b/${prefix}${path}`, path]));
  const files = new Map<string, FilePatch>();
  const cursor = { path: patch, offset: 0 };
  let file: FilePatch | undefined;
  let isInHunks = false;
  let room = 0;
  let shared = ROOM.shared;
  for (const line of readLines(cursor)) {
    if (cursor.offset > PATCH_BYTES) break;
    if (line.startsWith(FILE_HEADER)) {
      const path = byName.get(newNameIn(line));
      file = path === undefined ? undefined : (files.get(path) ?? { lines: [], leftOut: 0 });
      if (path === undefined || !file) continue;
      files.set(path, file);
      isInHunks = false;
      room = isGenerated(path) ? ROOM.least : Math.max(ROOM.least, Math.min(ROOM.most, shared));
      continue;
    }
    isInHunks ||= line.startsWith('@@ ');
    const shown = isInHunks ? line : describeHeader(line);
    if (!file || shown === undefined) continue;
    if (room <= 0 || shown.length > LONGEST_LINE) {
      room = 0;
      file.leftOut += 1;
    } else {
      file.lines.push(shown);
      room -= shown.length + LINE_COST;
      shared -= shown.length + LINE_COST;
    }
  }
  return files;
}

function describeHeader(line: string): string | undefined {
  if (/^(?:GIT binary patch|Binary files )/.test(line)) return '(binary)';
  return /^(?:old|new) mode /.test(line) ? line : undefined;
}
