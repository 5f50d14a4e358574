import { createReadStream, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { codeOf, messageOf, UsageError } from '../core/errors.js';
import type { FileReader } from '../core/settings.js';
import { ifExists } from '../system/expected-errors.js';

const MEGABYTE = 1024 * 1024;
const CAUSES: Record<string, string> = { ENOENT: 'no such file', EISDIR: 'it is a folder' };

export const readFromDisk: FileReader = (path) => {
  try {
    return ifExists(() => readFileSync(path));
  } catch (error) {
    const cause = codeOf(error) === 'EISDIR' ? 'is a folder, not a file' : messageOf(error);
    throw new UsageError(`${path}: ${cause}`, { cause: error });
  }
};

interface NamedInput {
  /** What a message calls it, as in "cannot read the list TODO.md". */
  label: string;
  /** A path from `folder`, or a stream. */
  source: string | Readable;
  folder: string;
  maxBytes: number;
}

/** Reads a file that a command line names. It may be a pipe without an end, so reading stops at the limit. */
export async function readNamedInput({ label, source, folder, maxBytes }: NamedInput): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of typeof source === 'string' ? createReadStream(resolve(folder, source)) : source) {
      size += (chunk as Buffer).length;
      if (size > maxBytes) throw new Error(`it is over the limit of ${maxBytes / MEGABYTE} MB`);
      chunks.push(chunk as Buffer);
    }
  } catch (error) {
    throw new UsageError(`cannot read ${label}: ${CAUSES[codeOf(error) ?? ''] ?? messageOf(error)}`, { cause: error });
  }
  return Buffer.concat(chunks);
}
