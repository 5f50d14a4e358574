import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { rethrowUnlessSystemError } from '../../system/expected-errors.js';
import { Findings } from './findings.js';
import { SuiteNotes } from './notes.js';
import { OutputReader } from './output.js';
import { findFreshReports } from './report-files.js';

/** The XML parser holds the whole text of an element, so the size of a file is the bound on memory. */
const MAX_FILE_BYTES = 128 * 1024 * 1024;
const MAX_TOTAL_BYTES = 512 * 1024 * 1024;

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

/** What the JUnit files and what the TAP files tell, of those that were written since the given time. */
export async function readReports(cwd: string, sinceMs: number, currentFolders: Set<string>): Promise<Findings[]> {
  const junit = new Findings();
  const tap = new OutputReader();
  const digests = new Set<string>();
  let bytesLeft = MAX_TOTAL_BYTES;

  async function read(path: string): Promise<void> {
    const { size } = await stat(path);
    if (size > Math.min(MAX_FILE_BYTES, bytesLeft)) {
      junit.mayHideFailures = true;
      return;
    }
    bytesLeft -= size;
    // A build may copy its reports to a second place.
    const digest = await digestOf(path);
    if (digests.has(digest)) return;
    digests.add(digest);
    if (path.endsWith('.xml')) {
      const { readJunit } = await import('./junit.js');
      await readJunit(createReadStream(path, 'utf8'), new SuiteNotes(junit));
    } else {
      for await (const chunk of createReadStream(path, 'utf8')) tap.write(chunk);
      tap.write('\n\n');
    }
  }

  for (const path of await findFreshReports(cwd, sinceMs, currentFolders)) {
    await read(path).catch((error: unknown) => {
      rethrowUnlessSystemError(error);
      junit.mayHideFailures = true;
    });
  }
  return [tap.finish(), junit];
}
