import type { Readable } from 'node:stream';
import { readNamedInput } from '../../config/files.js';
import { MOST_BYTES } from './limits.js';

/** The names of lists that are no file: standard input, and the text that an MCP client gives. */
export const STDIN_LIST = 'stdin';
export const INLINE_LIST = 'list';

export interface ListFile {
  /** What messages call it. */
  name: string;
  bytes: Uint8Array;
}

/** Reads the file of this name in `project`, or the stream in its place. */
export async function readListFile(name: string, project: string, stream?: Readable): Promise<ListFile> {
  const input = { label: `the list ${name}`, source: stream ?? name, folder: project, maxBytes: MOST_BYTES.JSON };
  return { name, bytes: await readNamedInput(input) };
}
