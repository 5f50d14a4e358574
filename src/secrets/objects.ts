import { decodeForeignText } from '../system/decode-text.js';
import { type GitOptions, gitText } from '../workspace/git.js';
import { readBlobs } from '../workspace/store/diff.js';

const BATCH_BYTES = 32 * 1024 * 1024;

/** The text of each git object that exists, a few at a time, so that large files do not fill the memory. */
export async function* readObjects(repository: GitOptions, ids: string[]): AsyncGenerator<[id: string, text: string]> {
  for (const batch of await planBatches(repository, [...new Set(ids)])) {
    const contents = await readBlobs(repository, batch);
    for (const [at, id] of batch.entries()) yield [id, decodeForeignText(contents[at] ?? Buffer.of())];
  }
}

async function planBatches(repository: GitOptions, ids: string[]): Promise<string[][]> {
  if (ids.length === 0) return [];
  const sizes = await gitText(['cat-file', '--batch-check'], { ...repository, input: `${ids.join('\n')}\n` });
  const batches: string[][] = [];
  let room = 0;
  for (const [, id = '', size] of sizes.matchAll(/^(\w+) \w+ (\d+)$/gm)) {
    if (room <= 0) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(id);
    room -= Number(size);
  }
  return batches;
}
